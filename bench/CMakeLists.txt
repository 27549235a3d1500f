# Preloaded into a JVM, so it is never sanitized.
add_library(thread-clocks MODULE thread_clocks.cpp)
target_compile_options(thread-clocks PRIVATE -fno-sanitize=all)
target_link_options(thread-clocks PRIVATE -fno-sanitize=all)
target_link_libraries(thread-clocks PRIVATE Threads::Threads ${CMAKE_DL_LIBS})
set_target_properties(thread-clocks PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})

add_executable(bench-scope scope.cpp)
target_link_libraries(bench-scope PRIVATE gcmeter::gcmeter benchmark::benchmark)

add_executable(bench-week week.cpp)
target_link_libraries(bench-week PRIVATE gcmeter_app gcmeter_sources)
