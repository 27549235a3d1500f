# gcmeter_list_findings(FOLDER FILE)
#
# Lists the files in a folder of findings, so that a new one needs no other change.
function(gcmeter_list_findings folder list_file)
  file(GLOB files CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/src/${folder}/*.cpp)
  set(text "")
  foreach(file IN LISTS files)
    cmake_path(GET file STEM code)
    string(APPEND text "GCMETER_FINDING(${code})\n")
  endforeach()
  file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/layers/${list_file} CONTENT "${text}" @ONLY)
endfunction()

gcmeter_list_findings(findings/kinds findings/general_findings.inc)
gcmeter_list_findings(runtimes/hotspot/findings hotspot/hotspot_findings.inc)
