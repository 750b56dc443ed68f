@echo off
rem Runs deep-boltzmann with the Java of JAVA_HOME, or else of the path. JAVA_OPTS go to the JVM.
setlocal
set "DBM_JAVA=java"
if defined JAVA_HOME set "DBM_JAVA=%JAVA_HOME%\bin\java"
"%DBM_JAVA%" "@%~dp0..\lib\jvm.options" %JAVA_OPTS% -cp "%~dp0..\lib\*" org.deepboltzmann.cli.Main %*
exit /b %ERRORLEVEL%
