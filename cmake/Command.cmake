find_package(CLI11 2.1 REQUIRED)
find_package(fmt 9 REQUIRED)
find_package(nlohmann_json 3.11 REQUIRED)
find_package(tl-expected REQUIRED)
find_package(Boost 1.81 CONFIG REQUIRED)

# Loading the shared libarchive, with libxml2 and ICU, would cost more than all the rest of one `gcmeter stat`.
foreach(library archive nettle lz4 lzma zstd bz2 z)
  find_library(GCMETER_LIB_${library} NAMES lib${library}.a ${library} REQUIRED)
  list(APPEND archive_libraries ${GCMETER_LIB_${library}})
endforeach()

find_library(GCMETER_LIB_csv NAMES libcsv.a csv REQUIRED)
find_library(GCMETER_LIB_expat NAMES libexpat.a expat REQUIRED)

foreach(library ncursesw tinfo)
  find_library(GCMETER_LIB_${library} NAMES lib${library}.a ${library} REQUIRED)
  list(APPEND terminal_libraries ${GCMETER_LIB_${library}})
endforeach()

# Each of these has a large library to itself.
set_source_files_properties(src/model/fmt.cpp src/cli/arguments/parse.cpp src/app/fleet/http_server.cpp
                            src/sources/text/json_export.cpp src/sources/requests/json_rows.cpp
                            PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
# Time is spent in reading input and adding it up. All else is optimised for size, which is quicker to compile.
set(gcmeter_hot_folders sources/heap_dump sources/hotspot_log sources/jfr sources/logs sources/openj9_log
                        sources/requests sources/text analysis/account analysis/events analysis/requests)
gcmeter_layer(model PUBLIC gcmeter_core tl::expected)
# Only fmt's headers are taken. Its body is model/fmt.cpp.
target_include_directories(gcmeter_model SYSTEM PUBLIC $<TARGET_PROPERTY:fmt::fmt-header-only,INTERFACE_INCLUDE_DIRECTORIES>)
include(cmake/Findings.cmake)
gcmeter_layer(findings PUBLIC gcmeter_model)
# The table of runtimes needs HotSpot, which needs their interface. Those who use that interface cannot see HotSpot.
gcmeter_layer(runtimes/hotspot PUBLIC gcmeter_runtimes)
gcmeter_layer(runtimes PUBLIC gcmeter_findings PRIVATE gcmeter_hotspot)
gcmeter_layer(sources PUBLIC gcmeter_model gcmeter_hotspot gcmeter_formats gcmeter_jfr_writer
              PRIVATE nlohmann_json::nlohmann_json Boost::headers Threads::Threads ${archive_libraries} ${GCMETER_LIB_csv}
                      ${GCMETER_LIB_expat})
# The parsers compare with many short literals. Past its default budget GCC calls strlen and memcmp for each.
file(GLOB log_parsers CONFIGURE_DEPENDS src/sources/hotspot_log/*.cpp src/sources/text/json_export.cpp)
set_source_files_properties(${log_parsers} ${PROJECT_BINARY_DIR}/UnifiedSource/gcmeter_sources/sources_hotspot_log.cpp PROPERTIES COMPILE_OPTIONS
                            "$<$<CXX_COMPILER_ID:GNU>:--param=inline-unit-growth=400;--param=early-inlining-insns=100>")
gcmeter_layer(analysis PUBLIC gcmeter_model gcmeter_runtimes PRIVATE Boost::headers)
gcmeter_layer(output PUBLIC gcmeter_model PRIVATE nlohmann_json::nlohmann_json Boost::headers ${terminal_libraries})
include(cmake/Page.cmake)
gcmeter_layer(app PUBLIC gcmeter_model PRIVATE gcmeter_sources gcmeter_analysis gcmeter_jfr_writer Boost::headers)
gcmeter_layer(cli PUBLIC gcmeter_app gcmeter_output PRIVATE CLI11::CLI11 Boost::headers)
foreach(layer cli output)
  target_compile_definitions(gcmeter_${layer} PRIVATE GCMETER_VERSION="${PROJECT_VERSION}")
endforeach()
foreach(layer model findings runtimes hotspot sources analysis output app cli)
  target_compile_options(gcmeter_${layer} PRIVATE $<$<CONFIG:Release>:-Os>)
endforeach()
# GCC would clear and copy the record of each line with `rep stos` and `rep movs`, which are slow to start.
if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU" AND CMAKE_SYSTEM_PROCESSOR STREQUAL "x86_64" AND CMAKE_BUILD_TYPE STREQUAL "Release")
  set(by_vectors vector_loop:512:noalign,libcall:-1:noalign)
  foreach(layer sources analysis)
    target_compile_options(gcmeter_${layer} PRIVATE -mmemset-strategy=${by_vectors} -mmemcpy-strategy=${by_vectors})
  endforeach()
endif()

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
