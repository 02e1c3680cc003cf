# Writes a source file that holds resource files as text, for core/files/embedded.h.
function(reeve_embed output root)
  list(TRANSFORM ARGN PREPEND ${root}/ OUTPUT_VARIABLE patterns)
  file(GLOB files CONFIGURE_DEPENDS ${patterns})
  add_custom_command(
    OUTPUT ${output}
    COMMAND ${CMAKE_COMMAND} -DOUTPUT=${output} -DROOT=${root} "-DFILES=${files}" -P ${CMAKE_CURRENT_FUNCTION_LIST_FILE}
    DEPENDS ${files} ${CMAKE_CURRENT_FUNCTION_LIST_FILE}
    COMMENT "Embedding resources"
    VERBATIM)
endfunction()

if(CMAKE_SCRIPT_MODE_FILE)
  set(arrays "")
  set(rows "")
  foreach(path IN LISTS FILES)
    file(RELATIVE_PATH name ${ROOT} ${path})
    file(SIZE ${path} size)
    file(READ ${path} bytes HEX)
    # A list of characters, since MSVC limits the length of a string literal.
    string(REGEX REPLACE "(..)" "'\\\\x\\1'," bytes "${bytes}")
    string(MAKE_C_IDENTIFIER ${name} array)
    string(APPEND arrays "static const char ${array}[] = {${bytes} 0};\n")
    string(APPEND rows "        {\"${name}\", {${array}, ${size}}},\n")
  endforeach()
  file(WRITE ${OUTPUT} "#include \"core/files/embedded.h\"\n\n${arrays}\n"
       "const std::vector<reeve::EmbeddedFile>& reeve::embeddedFiles() {\n"
       "    static const std::vector<EmbeddedFile> files{\n${rows}    };\n    return files;\n}\n")
endif()
