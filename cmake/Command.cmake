find_package(CLI11 2.1 REQUIRED)
find_package(fmt 9 REQUIRED)
find_package(nlohmann_json 3.11 REQUIRED)
find_package(tl-expected REQUIRED)
find_package(Boost 1.81 CONFIG REQUIRED)

# Loading the shared libarchive, with libxml2 and ICU, would cost more than all the rest of one `gcmeter stat`.
foreach(library archive nettle lzma zstd bz2 z)
  find_library(GCMETER_LIB_${library} NAMES lib${library}.a ${library} REQUIRED)
  list(APPEND archive_libraries ${GCMETER_LIB_${library}})
endforeach()

foreach(library ncursesw tinfo)
  find_library(GCMETER_LIB_${library} NAMES lib${library}.a ${library} REQUIRED)
  list(APPEND terminal_libraries ${GCMETER_LIB_${library}})
endforeach()

gcmeter_layer(model PUBLIC gcmeter_core tl::expected)
# Only fmt's headers are taken. Its body is model/fmt.cpp.
target_include_directories(gcmeter_model SYSTEM PUBLIC $<TARGET_PROPERTY:fmt::fmt-header-only,INTERFACE_INCLUDE_DIRECTORIES>)
gcmeter_layer(runtimes PUBLIC gcmeter_model)
gcmeter_layer(sources PUBLIC gcmeter_model gcmeter_runtimes gcmeter_formats
              PRIVATE nlohmann_json::nlohmann_json Threads::Threads ${archive_libraries})
# The parsers compare with many short literals. Past its default budget GCC calls strlen and memcmp for each.
file(GLOB log_parsers CONFIGURE_DEPENDS src/sources/gclog/*.cpp)
set_source_files_properties(${log_parsers} PROPERTIES COMPILE_OPTIONS
                            "$<$<CXX_COMPILER_ID:GNU>:--param=inline-unit-growth=400;--param=early-inlining-insns=100>")
gcmeter_layer(analysis PUBLIC gcmeter_model gcmeter_runtimes PRIVATE Boost::headers)
gcmeter_layer(output PUBLIC gcmeter_model PRIVATE nlohmann_json::nlohmann_json ${terminal_libraries})
include(cmake/Page.cmake)
gcmeter_layer(app PUBLIC gcmeter_model PRIVATE gcmeter_sources gcmeter_analysis Boost::headers)
gcmeter_layer(cli PUBLIC gcmeter_app gcmeter_output PRIVATE CLI11::CLI11)
set_source_files_properties(src/cli/arguments.cpp src/cli/manual.cpp src/output/metrics.cpp
                            PROPERTIES COMPILE_DEFINITIONS GCMETER_VERSION="${PROJECT_VERSION}")

add_executable(gcmeter_command src/main.cpp)
set_target_properties(gcmeter_command PROPERTIES OUTPUT_NAME gcmeter)
target_link_libraries(gcmeter_command PRIVATE gcmeter_cli)
if(GCMETER_STATIC)
  target_link_options(gcmeter_command PRIVATE -static)
elseif(NOT GCMETER_SANITIZE)
  # Loading libstdc++ would double the cost of one `gcmeter stat`.
  target_link_options(gcmeter_command PRIVATE -static-libstdc++ -static-libgcc)
endif()
install(TARGETS gcmeter_command)
