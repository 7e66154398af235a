# Makes ODE's own CMake build use this library in place of the OPCODE that it bundles, and changes none of its files.
#
# Name this file in CMAKE_PROJECT_ODE_INCLUDE before ODE's CMakeLists.txt is read. OPCODE_LIBRARY is the library to
# link, by default the static one that `cargo build --release` makes: a shared libode then needs no other file.

if(CMAKE_VERSION VERSION_LESS 3.19)
    message(FATAL_ERROR "Replacing ODE's OPCODE needs CMake 3.19 or later.")
endif()

get_filename_component(OPCODE_ROOT "${CMAKE_CURRENT_LIST_DIR}/../.." ABSOLUTE)
set(OPCODE_LIBRARY "${OPCODE_ROOT}/target/release/${CMAKE_STATIC_LIBRARY_PREFIX}opcode${CMAKE_STATIC_LIBRARY_SUFFIX}"
    CACHE FILEPATH "The library that replaces ODE's OPCODE")

function(opcode_drop_from_ode property pattern)
    get_target_property(entries ODE ${property})
    list(FILTER entries EXCLUDE REGEX "${pattern}")
    set_target_properties(ODE PROPERTIES ${property} "${entries}")
endfunction()

# Changes the flags that the installed ode.pc and ode-config give to ODE's clients.
function(opcode_tell_clients old new)
    foreach(name ode.pc ode-config)
        file(READ "${CMAKE_CURRENT_BINARY_DIR}/${name}" text)
        string(REPLACE "${old}" "${new}" text "${text}")
        file(WRITE "${CMAKE_CURRENT_BINARY_DIR}/${name}" "${text}")
    endforeach()
endfunction()

function(opcode_link_into_ode)
    set(system_libraries "")
    if(WIN32)
        set(system_libraries ntdll userenv ws2_32 dbghelp)
    elseif(NOT APPLE)
        set(system_libraries pthread m ${CMAKE_DL_LIBS})
    endif()
    get_filename_component(name "${OPCODE_LIBRARY}" NAME)

    if(BUILD_SHARED_LIBS)
        set_property(TARGET ODE APPEND PROPERTY LINK_LIBRARIES "${OPCODE_LIBRARY}" ${system_libraries})
        if(UNIX AND NOT APPLE)
            # Keeps only the code that ODE calls, and exports none of it.
            target_link_options(ODE PRIVATE "LINKER:--gc-sections,--exclude-libs,${name}")
        endif()
        return()
    endif()

    # A folder of its own, so that it neither replaces nor loses to a libopcode that is installed beside libode.
    set(folder "${CMAKE_INSTALL_LIBDIR}/ode")
    install(FILES "${OPCODE_LIBRARY}" DESTINATION "${folder}" COMPONENT development)
    target_link_libraries(ODE "$<BUILD_INTERFACE:${OPCODE_LIBRARY}>"
        "$<INSTALL_INTERFACE:$<INSTALL_PREFIX>/${folder}/${name}>" ${system_libraries})
    list(TRANSFORM system_libraries PREPEND " -l")
    string(CONCAT flags "\${exec_prefix}/${folder}/${name}" ${system_libraries})
    opcode_tell_clients(" -lode" " -lode ${flags}")
endfunction()

function(opcode_replace_in_ode)
    if(NOT ODE_WITH_OPCODE OR ODE_WITH_GIMPACT OR ODE_NO_TRIMESH)
        message(FATAL_ERROR "This ODE is set up without OPCODE, so there is nothing to replace.")
    endif()
    if(NOT EXISTS "${OPCODE_LIBRARY}")
        message(FATAL_ERROR "There is no ${OPCODE_LIBRARY}. Run `make` in ${OPCODE_ROOT}, or set OPCODE_LIBRARY.")
    endif()

    opcode_drop_from_ode(SOURCES "^OPCODE/")
    opcode_drop_from_ode(INCLUDE_DIRECTORIES "/OPCODE(/Ice)?>?$")
    target_include_directories(ODE PRIVATE "${OPCODE_ROOT}/include")
    opcode_link_into_ode()

    # This sets the size of dTriIndex in ODE's public headers, but ODE keeps it from its clients and its own tests.
    if(ODE_16BIT_INDICES)
        target_compile_definitions(ODE INTERFACE dTRIMESH_16BIT_INDICES=1)
        opcode_tell_clients(" -I" " -DdTRIMESH_16BIT_INDICES=1 -I")
    endif()
endfunction()

# The target does not exist until the end of ODE's CMakeLists.txt.
cmake_language(DEFER CALL opcode_replace_in_ode)
