# Builds the libraries with cargo, and installs them with the header for `find_package(groundline)`.
cmake_minimum_required(VERSION 3.19)

find_program(CARGO cargo REQUIRED)
set(manifest --manifest-path "${CMAKE_CURRENT_SOURCE_DIR}/Cargo.toml")
execute_process(
    COMMAND "${CARGO}" metadata ${manifest} --no-deps --format-version 1
    OUTPUT_VARIABLE metadata COMMAND_ERROR_IS_FATAL ANY)
string(JSON version GET "${metadata}" packages 0 version)
string(JSON target_dir GET "${metadata}" target_directory)

project(groundline VERSION "${version}" LANGUAGES C)
include(CMakePackageConfigHelpers)
include(GNUInstallDirs)

# Always a release build, since unoptimised SIMD code is too slow even for a game's debug build.
add_custom_target(groundline_cargo ALL
    COMMAND "${CARGO}" build ${manifest} --release --locked --target-dir "${target_dir}"
    USES_TERMINAL VERBATIM)

set(static_name "${CMAKE_STATIC_LIBRARY_PREFIX}groundline_c${CMAKE_STATIC_LIBRARY_SUFFIX}")
if(WIN32)
    set(shared_name groundline_c.dll)
    set(shared_dir "${CMAKE_INSTALL_BINDIR}")
    set(import_name "${CMAKE_STATIC_LIBRARY_PREFIX}groundline_c.dll${CMAKE_STATIC_LIBRARY_SUFFIX}")
    install(FILES "${target_dir}/release/${import_name}" TYPE LIB)
else()
    set(shared_name "libgroundline_c${CMAKE_SHARED_LIBRARY_SUFFIX}")
    set(shared_dir "${CMAKE_INSTALL_LIBDIR}")
endif()
install(FILES include/groundline.h TYPE INCLUDE)
install(FILES "${target_dir}/release/${static_name}" TYPE LIB)
install(PROGRAMS "${target_dir}/release/${shared_name}" DESTINATION "${shared_dir}")

set(config_dir "${CMAKE_INSTALL_LIBDIR}/cmake/groundline")
configure_package_config_file(cmake/groundline-config.cmake.in groundline-config.cmake
    INSTALL_DESTINATION "${config_dir}" PATH_VARS CMAKE_INSTALL_INCLUDEDIR CMAKE_INSTALL_LIBDIR shared_dir)
write_basic_package_version_file(groundline-config-version.cmake COMPATIBILITY SameMinorVersion)
install(FILES "${PROJECT_BINARY_DIR}/groundline-config.cmake" "${PROJECT_BINARY_DIR}/groundline-config-version.cmake"
    DESTINATION "${config_dir}")
