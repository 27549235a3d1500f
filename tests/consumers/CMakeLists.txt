# A project of a user's, in one language. It takes gcmeter from an installation, or from the git URL in REPOSITORY.
cmake_minimum_required(VERSION 3.25)
project(consumer LANGUAGES ${LANGUAGE})

if(REPOSITORY)
  include(FetchContent)
  FetchContent_Declare(gcmeter GIT_REPOSITORY ${REPOSITORY} GIT_TAG ${COMMIT})
  FetchContent_MakeAvailable(gcmeter)
else()
  find_package(gcmeter 0.1 REQUIRED)
endif()

add_executable(consumer $<IF:$<STREQUAL:${LANGUAGE},C>,consumer.c,consumer.cpp>)
target_compile_options(consumer PRIVATE -Wall -Wextra -Wpedantic -Werror)
target_link_libraries(consumer PRIVATE gcmeter::gcmeter)
