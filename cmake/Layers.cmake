# gcmeter_unity(TARGET ROOT SOURCE...)
#
# Gives the target its sources, compiled as one file for each folder: most of the time to compile a short file goes to
# the same headers and templates. The sources are included by their paths below ROOT, which must be on the include path.
# CMake's own unity files hold absolute paths, and ccache could not share those between checkouts.
function(gcmeter_unity target root)
  if(NOT GCMETER_UNITY)
    target_sources(${target} PRIVATE ${ARGN})
    return()
  endif()
  foreach(source IN LISTS ARGN)
    get_source_file_property(is_apart ${source} SKIP_UNITY_BUILD_INCLUSION)
    if(is_apart)
      target_sources(${target} PRIVATE ${source})
      continue()
    endif()
    file(RELATIVE_PATH path ${root} ${source})
    string(REGEX MATCH "^[^/]+(/[^/]+)?/" unit ${path})
    string(MAKE_C_IDENTIFIER "${unit}all" unit)
    list(APPEND units ${unit})
    string(APPEND text_of_${unit} "#include \"${path}\"  // NOLINT(bugprone-suspicious-include)\n")
  endforeach()
  list(REMOVE_DUPLICATES units)
  foreach(unit IN LISTS units)
    # Clang's analyzer looks into included sources only under this name.
    set(file ${PROJECT_BINARY_DIR}/UnifiedSource/${target}/${unit}.cpp)
    file(CONFIGURE OUTPUT ${file} CONTENT "${text_of_${unit}}" @ONLY)
    target_sources(${target} PRIVATE ${file})
  endforeach()
  # GCC takes an included source for a header, which should not use the types of an unnamed namespace.
  target_compile_options(${target} PRIVATE $<$<CXX_COMPILER_ID:GNU>:-Wno-subobject-linkage>)
endfunction()

# gcmeter_layer(NAME [arguments of target_link_libraries])
#
# Makes the static library gcmeter_NAME from src/NAME. Its include path holds a link to that folder and nothing else,
# so including a header of a layer that is not a declared dependency fails to compile.
function(gcmeter_layer name)
  set(folder ${PROJECT_SOURCE_DIR}/src/${name})
  set(include_root ${PROJECT_BINARY_DIR}/layers/${name})
  file(MAKE_DIRECTORY ${include_root})
  file(CREATE_LINK ${folder} ${include_root}/${name} SYMBOLIC)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${folder}/*.cpp)
  file(GLOB_RECURSE headers CONFIGURE_DEPENDS ${folder}/*.hpp)
  add_library(gcmeter_${name} STATIC ${headers})
  gcmeter_unity(gcmeter_${name} ${PROJECT_SOURCE_DIR}/src ${sources})
  set_target_properties(gcmeter_${name} PROPERTIES LINKER_LANGUAGE CXX)
  target_include_directories(gcmeter_${name} PUBLIC ${include_root})
  target_link_libraries(gcmeter_${name} ${ARGN})
endfunction()
