# Writes the table declared in src/backend/embedded.h.
#   cmake -DSOURCE_DIR=... -DLIST=file-with-paths -DOUTPUT=embedded.c -P write_embedded.cmake

file(READ "${LIST}" paths)
string(REPEAT "[0-9a-f]" 48 one_line)

set(entries "")
foreach(path IN LISTS paths)
  # Escaping every byte leaves nothing in the text for C or CMake to interpret.
  file(READ "${SOURCE_DIR}/${path}" text HEX)
  string(REGEX REPLACE "(${one_line})" "\\1\"\n     \"" text "${text}")
  string(REGEX REPLACE "([0-9a-f][0-9a-f])" "\\\\x\\1" text "${text}")
  string(APPEND entries "    {\"${path}\",\n     \"${text}\"},\n")
endforeach()

list(LENGTH paths count)
file(WRITE "${OUTPUT}" "#include \"backend/embedded.h\"

const EmbeddedFile embedded_files[] = {
${entries}};

const int embedded_file_count = ${count};
")
