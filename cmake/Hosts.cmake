# Programs that use nothing but the library's public API.

add_executable(example-collector examples/collector/main.cpp examples/collector/collector.cpp)
target_link_libraries(example-collector PRIVATE gcmeter::gcmeter)

find_path(GCMETER_LIBGC_HEADERS gc/gc.h)
if(NOT GCMETER_LIBGC_HEADERS)
  message(WARNING "`gcmeter run --boehm` will not work: its adapter needs the headers of libgc-dev")
  return()
endif()
add_library(gcmeter-boehm MODULE adapters/boehm/adapter.cpp)
target_include_directories(gcmeter-boehm SYSTEM PRIVATE ${GCMETER_LIBGC_HEADERS})
target_link_libraries(gcmeter-boehm PRIVATE gcmeter::gcmeter ${CMAKE_DL_LIBS})
# It is loaded into other people's programs, so it brings its own C++ runtime and exports nothing.
file(GENERATE OUTPUT no-exports.map CONTENT "{ local: *; };\n")
target_link_options(gcmeter-boehm PRIVATE -static-libstdc++ -static-libgcc
                    LINKER:--version-script=${PROJECT_BINARY_DIR}/no-exports.map)
# The command looks for it here, relative to itself.
set_target_properties(gcmeter-boehm PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib/gcmeter)
install(TARGETS gcmeter-boehm DESTINATION lib/gcmeter)
if(NOT GCMETER_STATIC)
  add_dependencies(gcmeter_command gcmeter-boehm)
endif()
