# What is generated from the command's own definitions. Kinds of note register themselves, so all layers are linked whole.
gcmeter_layer(describe PUBLIC gcmeter_cli gcmeter_analysis PRIVATE nlohmann_json::nlohmann_json Boost::headers)
target_compile_options(gcmeter_describe PRIVATE -O0)
add_executable(gcmeter-describe src/describe.cpp)
set_target_properties(gcmeter-describe PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
target_link_libraries(gcmeter-describe PRIVATE gcmeter_describe)
target_link_options(gcmeter-describe PRIVATE LINKER:--whole-archive
                    $<TARGET_FILE:gcmeter_app> $<TARGET_FILE:gcmeter_analysis> $<TARGET_FILE:gcmeter_sources>
                    $<TARGET_FILE:gcmeter_runtimes> $<TARGET_FILE:gcmeter_hotspot> LINKER:--no-whole-archive)

# gcmeter_describe(WHAT FILE DESTINATION)
function(gcmeter_describe what file destination)
  set(path ${PROJECT_BINARY_DIR}/share/${file})
  add_custom_command(OUTPUT ${path} COMMAND gcmeter-describe ${what} > ${path} DEPENDS gcmeter-describe VERBATIM)
  add_custom_target(gcmeter_${what} ALL DEPENDS ${path})
  install(FILES ${path} DESTINATION ${destination})
endfunction()

file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/share)
gcmeter_describe(man gcmeter.1 ${CMAKE_INSTALL_MANDIR}/man1)
gcmeter_describe(bash gcmeter ${CMAKE_INSTALL_DATADIR}/bash-completion/completions)
gcmeter_describe(zsh _gcmeter ${CMAKE_INSTALL_DATADIR}/zsh/vendor-completions)
gcmeter_describe(fish gcmeter.fish ${CMAKE_INSTALL_DATADIR}/fish/vendor_completions.d)
