# Defines Opcode::Opcode, the shared library, and Opcode::Static, for an installed package or a build from source.
function(opcode_import_targets library_dir include_dir soname static_libs)
    add_library(Opcode::Opcode SHARED IMPORTED ${ARGN})
    add_library(Opcode::Static STATIC IMPORTED ${ARGN})
    set_target_properties(Opcode::Opcode Opcode::Static PROPERTIES INTERFACE_INCLUDE_DIRECTORIES "${include_dir}")
    set_target_properties(Opcode::Opcode PROPERTIES
        IMPORTED_LOCATION "${library_dir}/${soname}" IMPORTED_SONAME "${soname}")
    separate_arguments(static_libs)
    set_target_properties(Opcode::Static PROPERTIES
        IMPORTED_LOCATION "${library_dir}/libopcode.a" INTERFACE_LINK_LIBRARIES "${static_libs}")
endfunction()
