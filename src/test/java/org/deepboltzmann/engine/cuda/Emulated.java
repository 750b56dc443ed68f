package org.deepboltzmann.engine.cuda;

import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.extension.ExtendWith;

/**
 * The class's test methods run in a JVM under {@code native/emulator/run}, with two devices. A test
 * also fails if it leaves a handle open, or a violation that it did not take from {@link
 * Emulator#violations}. A method's parameters, if any, are temporary folders.
 */
@Target(ElementType.TYPE)
@Retention(RetentionPolicy.RUNTIME)
@Tag("emulator")
@ExtendWith(EmulatedJvm.class)
public @interface Emulated {}
