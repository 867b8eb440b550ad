# A user's project, which scripts/test-package builds against an installed hipvk.
cmake_minimum_required(VERSION 3.18)
project(user C CXX)

find_package(hip 6 REQUIRED)

add_executable(host_c host.c)
target_link_libraries(host_c hip::host)

configure_file(host.c host.cpp COPYONLY)
add_executable(host_cpp ${CMAKE_CURRENT_BINARY_DIR}/host.cpp)
target_link_libraries(host_cpp hip::host)

add_executable(device device.cpp)
target_link_libraries(device hip::device)
