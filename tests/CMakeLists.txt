include(GoogleTest)

# gcmeter_gtest(NAME FOLDER LABEL LIBRARY...)
function(gcmeter_gtest name folder label)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${folder}/*.cpp)
  add_executable(${name})
  gcmeter_unity(${name} ${CMAKE_CURRENT_SOURCE_DIR} ${sources})
  target_include_directories(${name} PRIVATE .)
  # Optimising test code doubles the time to build it.
  target_compile_options(${name} PRIVATE -O0)
  target_link_libraries(${name} PRIVATE GTest::gmock GTest::gtest_main ${ARGN})
  gtest_discover_tests(${name} DISCOVERY_MODE PRE_TEST WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}
                       PROPERTIES LABELS ${label} ENVIRONMENT RC_PARAMS=seed=1)
endfunction()

gcmeter_gtest(unit-tests unit unit gcmeter_cli gcmeter_sources gcmeter_analysis rapidcheck)
gcmeter_gtest(thread-tests threaded threads gcmeter_sources gcmeter::gcmeter rapidcheck)

# What the end-to-end tests measure. It is never sanitized: it starts 10,000 threads.
add_executable(threads programs/threads.cpp)
target_compile_options(threads PRIVATE -fno-sanitize=all)
target_link_options(threads PRIVATE -fno-sanitize=all)
target_link_libraries(threads PRIVATE Threads::Threads)
set_target_properties(threads PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})

add_executable(host programs/host.cpp)
# It replaces the allocator, as the sanitizers do.
add_executable(world-stopper programs/world_stopper.cpp)
add_executable(no-memory-reading programs/no_memory_reading.cpp)
foreach(program host world-stopper no-memory-reading)
  target_link_libraries(${program} PRIVATE gcmeter::gcmeter)
  set_target_properties(${program} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
endforeach()
if(GCMETER_SANITIZE)
  set_target_properties(world-stopper PROPERTIES EXCLUDE_FROM_ALL ON)
endif()

add_test(NAME example-collector COMMAND example-collector --seconds 2 --workers 3 --jfr example.jfr)
set_tests_properties(example-collector PROPERTIES LABELS threads)
