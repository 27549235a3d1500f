find_package(Threads REQUIRED)

gcmeter_layer(core)
gcmeter_layer(formats)
gcmeter_layer(jfr_writer PUBLIC gcmeter_core gcmeter_formats)
gcmeter_layer(meter PUBLIC gcmeter_core gcmeter_formats gcmeter_jfr_writer)
target_include_directories(gcmeter_meter PUBLIC ${PROJECT_SOURCE_DIR}/include)
# Of the public headers, core sees only those of plain data.
file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/layers/core/gcmeter)
foreach(header time.hpp figures.hpp)
  file(CREATE_LINK ${PROJECT_SOURCE_DIR}/include/gcmeter/${header} ${PROJECT_BINARY_DIR}/layers/core/gcmeter/${header} SYMBOLIC)
endforeach()
# The C API is compiled twice, since only the shared library exports it.
gcmeter_layer(c_api PUBLIC gcmeter_meter)
get_target_property(c_api_sources gcmeter_c_api SOURCES)
add_library(gcmeter_c_exports OBJECT ${c_api_sources})
target_link_libraries(gcmeter_c_exports PRIVATE gcmeter_c_api)
target_compile_definitions(gcmeter_c_api PRIVATE GCMETER_BUILDING_STATIC)
set_target_properties(gcmeter_core gcmeter_jfr_writer gcmeter_meter gcmeter_c_api gcmeter_c_exports PROPERTIES
                      POSITION_INDEPENDENT_CODE ON CXX_VISIBILITY_PRESET hidden VISIBILITY_INLINES_HIDDEN ON)

# The C++ API promises source compatibility only, so the shared library exports just the C API.
set(library_objects $<TARGET_OBJECTS:gcmeter_core> $<TARGET_OBJECTS:gcmeter_jfr_writer> $<TARGET_OBJECTS:gcmeter_meter>)
add_library(gcmeter STATIC ${library_objects} $<TARGET_OBJECTS:gcmeter_c_api>)
add_library(gcmeter-c SHARED ${library_objects} $<TARGET_OBJECTS:gcmeter_c_exports>)
foreach(library gcmeter gcmeter-c)
  add_library(gcmeter::${library} ALIAS ${library})
  add_dependencies(${library} gcmeter_c_api gcmeter_c_exports)
  set_target_properties(${library} PROPERTIES LINKER_LANGUAGE CXX)
  target_include_directories(${library} INTERFACE $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>
                                                  $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
  target_link_libraries(${library} PUBLIC Threads::Threads)
endforeach()
# A project that has only C cannot be asked for a C++ standard.
get_directory_property(user_has_cxx DIRECTORY ${CMAKE_SOURCE_DIR} DEFINITION CMAKE_CXX_COMPILER_LOADED)
if(user_has_cxx)
  target_compile_features(gcmeter INTERFACE $<BUILD_INTERFACE:cxx_std_20>)
endif()
# A C program does not link the C++ runtime by itself.
set(cxx_runtime ${CMAKE_CXX_IMPLICIT_LINK_LIBRARIES})
list(REMOVE_ITEM cxx_runtime ${CMAKE_C_IMPLICIT_LINK_LIBRARIES})
foreach(library ${cxx_runtime})
  target_link_libraries(gcmeter INTERFACE $<$<LINK_LANGUAGE:C>:${library}>)
endforeach()
set_target_properties(gcmeter-c PROPERTIES VERSION ${PROJECT_VERSION} SOVERSION 1)
# It is never unloaded, since a meter may have an exit handler in it.
target_link_options(gcmeter-c PRIVATE LINKER:-z,nodelete LINKER:--version-script=${PROJECT_SOURCE_DIR}/cmake/c-api.map)

if(GCMETER_INSTALL)
  include(CMakePackageConfigHelpers)
  set(config_folder ${CMAKE_INSTALL_LIBDIR}/cmake/gcmeter)
  install(TARGETS gcmeter gcmeter-c EXPORT gcmeter-targets)
  install(DIRECTORY include/gcmeter TYPE INCLUDE)
  install(EXPORT gcmeter-targets NAMESPACE gcmeter:: DESTINATION ${config_folder})
  write_basic_package_version_file(gcmeter-config-version.cmake COMPATIBILITY AnyNewerVersion)
  install(FILES cmake/gcmeter-config.cmake ${PROJECT_BINARY_DIR}/gcmeter-config-version.cmake DESTINATION ${config_folder})

  # Relative paths keep the files right wherever a tarball is unpacked.
  file(RELATIVE_PATH pc_to_include ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig ${CMAKE_INSTALL_FULL_INCLUDEDIR})
  list(TRANSFORM cxx_runtime PREPEND " -l")
  list(JOIN cxx_runtime "" pc_runtime)
  foreach(pc_library gcmeter gcmeter-c)
    configure_file(cmake/gcmeter.pc.in ${pc_library}.pc @ONLY)
    install(FILES ${PROJECT_BINARY_DIR}/${pc_library}.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
    set(pc_runtime "")
  endforeach()
endif()
