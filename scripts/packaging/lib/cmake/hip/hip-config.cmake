# find_package(hip) for hipvk. hip::host is the runtime API for any compiler.
# hip::device also compiles C++ as HIP for GPU_TARGETS, and needs hipcc as CMAKE_CXX_COMPILER.

get_filename_component(HIP_PACKAGE_PREFIX_DIR "${CMAKE_CURRENT_LIST_DIR}/../../.." ABSOLUTE)
foreach(_hip_name hip HIP)
  set(${_hip_name}_INCLUDE_DIR "${HIP_PACKAGE_PREFIX_DIR}/include")
  set(${_hip_name}_INCLUDE_DIRS "${HIP_PACKAGE_PREFIX_DIR}/include")
  set(${_hip_name}_LIB_INSTALL_DIR "${HIP_PACKAGE_PREFIX_DIR}/lib")
  set(${_hip_name}_BIN_INSTALL_DIR "${HIP_PACKAGE_PREFIX_DIR}/bin")
  set(${_hip_name}_HIPCC_EXECUTABLE "${HIP_PACKAGE_PREFIX_DIR}/bin/hipcc")
  set(${_hip_name}_LIBRARIES hip::host hip::device)
endforeach()
set(HIP_PLATFORM amd)
set(HIP_COMPILER clang)
set(HIP_RUNTIME rocclr)

if(TARGET hip::host)
  return()
endif()

add_library(hip::amdhip64 SHARED IMPORTED)
set_target_properties(hip::amdhip64 PROPERTIES
  IMPORTED_LOCATION "${hip_LIB_INSTALL_DIR}/libamdhip64.so"
  IMPORTED_SONAME libamdhip64.so.6
  INTERFACE_INCLUDE_DIRECTORIES "${hip_INCLUDE_DIR}")

add_library(hip::host INTERFACE IMPORTED)
set_target_properties(hip::host PROPERTIES
  INTERFACE_COMPILE_DEFINITIONS __HIP_PLATFORM_AMD__=1
  INTERFACE_LINK_LIBRARIES hip::amdhip64)

add_library(hip::device INTERFACE IMPORTED)
set_property(TARGET hip::device PROPERTY INTERFACE_LINK_LIBRARIES hip::host)
if(CMAKE_CXX_COMPILER_ID MATCHES Clang)
  if(NOT DEFINED GPU_TARGETS)
    set(GPU_TARGETS ${AMDGPU_TARGETS})
  endif()
  set(_hip_flags ${GPU_TARGETS})
  list(TRANSFORM _hip_flags PREPEND --offload-arch=)
  set_target_properties(hip::device PROPERTIES
    INTERFACE_COMPILE_OPTIONS "$<$<COMPILE_LANGUAGE:CXX>:-xhip;${_hip_flags}>"
    INTERFACE_LINK_OPTIONS "$<$<LINK_LANGUAGE:CXX>:--hip-link;${_hip_flags}>")
endif()
