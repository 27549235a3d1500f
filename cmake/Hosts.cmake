# Programs that use nothing but the library's public API.

add_executable(example-collector examples/collector/main.cpp examples/collector/collector.cpp)
target_link_libraries(example-collector PRIVATE gcmeter::gcmeter)

# These are loaded into other people's programs, so they bring their own C++ runtime and export next to nothing.
function(gcmeter_adapter name exports)
  add_library(${name} MODULE ${ARGN})
  target_link_libraries(${name} PRIVATE gcmeter::gcmeter ${CMAKE_DL_LIBS})
  file(CONFIGURE OUTPUT ${name}.map CONTENT "{ ${exports} local: *; };\n")
  target_link_options(${name} PRIVATE -static-libstdc++ -static-libgcc
                      LINKER:--version-script=${PROJECT_BINARY_DIR}/${name}.map)
  if(NOT GCMETER_STATIC)
    add_dependencies(gcmeter_command ${name})
  endif()
endfunction()

# The command looks for the adapters in lib, relative to itself.
file(GLOB python_folders /usr/include/python3*)
find_path(GCMETER_PYTHON_HEADERS Python.h PATHS ${python_folders})
if(GCMETER_PYTHON_HEADERS)
  set(packages lib/python3/dist-packages)
  gcmeter_adapter(gcmeter-python "global: PyInit__gcmeter; gcmeter_python_observe;" adapters/python/extension.cpp)
  target_include_directories(gcmeter-python SYSTEM PRIVATE ${GCMETER_PYTHON_HEADERS})
  set_target_properties(gcmeter-python PROPERTIES PREFIX "" OUTPUT_NAME _gcmeter.abi3
                        LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/${packages})
  foreach(module gcmeter.py _gcmeter_hooks.py)
    configure_file(adapters/python/${module} ${packages}/${module} COPYONLY)
    install(FILES adapters/python/${module} DESTINATION ${packages})
  endforeach()
  configure_file(adapters/python/sitecustomize.py lib/gcmeter/python/sitecustomize.py COPYONLY)
  install(TARGETS gcmeter-python DESTINATION ${packages})
  install(FILES adapters/python/sitecustomize.py DESTINATION lib/gcmeter/python)
else()
  message(WARNING "`gcmeter run --python` will not work: its module needs the headers of libpython3-dev")
endif()

find_path(GCMETER_LIBGC_HEADERS gc/gc.h)
if(NOT GCMETER_LIBGC_HEADERS)
  message(WARNING "`gcmeter run --boehm` will not work: its adapter needs the headers of libgc-dev")
  return()
endif()
gcmeter_adapter(gcmeter-boehm "" adapters/boehm/adapter.cpp)
target_include_directories(gcmeter-boehm SYSTEM PRIVATE ${GCMETER_LIBGC_HEADERS})
set_target_properties(gcmeter-boehm PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib/gcmeter)
install(TARGETS gcmeter-boehm DESTINATION lib/gcmeter)
