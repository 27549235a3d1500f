include(CMakeFindDependencyMacro)
find_dependency(Threads)
include(${CMAKE_CURRENT_LIST_DIR}/gcmeter-targets.cmake)

# A project that has only C cannot be asked for a C++ standard.
if(CMAKE_CXX_COMPILER_LOADED)
  set_property(TARGET gcmeter::gcmeter PROPERTY INTERFACE_COMPILE_FEATURES cxx_std_20)
endif()
