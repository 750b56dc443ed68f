// The part of NVRTC's interface that the emulator uses. See driver.h on REAL_HEADERS.
#pragma once

#ifdef REAL_HEADERS
#include <nvrtc.h>
#else
enum nvrtcResult {
  NVRTC_SUCCESS = 0,
  NVRTC_ERROR_INVALID_OPTION = 5,
  NVRTC_ERROR_COMPILATION = 6,
};
using nvrtcProgram = struct _nvrtcProgram*;
#endif
