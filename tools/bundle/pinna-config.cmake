# find_package(pinna) gives the target pinna::pinna, and the function below.
get_filename_component(_pinna_root "${CMAKE_CURRENT_LIST_DIR}/../../.." ABSOLUTE)

if(NOT TARGET pinna::pinna)
  add_library(pinna::pinna SHARED IMPORTED)
  set_target_properties(pinna::pinna PROPERTIES
    INTERFACE_INCLUDE_DIRECTORIES "${_pinna_root}/include" PINNA_ROOT "${_pinna_root}")
  if(WIN32)
    set(_pinna_import pinna.lib)
    if(MINGW)
      set(_pinna_import libpinna.dll.a)
    endif()
    set_target_properties(pinna::pinna PROPERTIES IMPORTED_LOCATION "${_pinna_root}/bin/pinna.dll"
      IMPORTED_IMPLIB "${_pinna_root}/lib/${_pinna_import}")
  else()
    set_target_properties(pinna::pinna PROPERTIES
      IMPORTED_LOCATION "${_pinna_root}/lib/libpinna.so.0" IMPORTED_SONAME libpinna.so.0)
  endif()
endif()

# pinna_copy_runtime(GAME): after each build, puts what a player needs beside the game's program.
function(pinna_copy_runtime game)
  get_target_property(root pinna::pinna PINNA_ROOT)
  file(GLOB files "${root}/bin/pinnad*" "${root}/bin/lib*" "${root}/bin/default.sofa")
  add_custom_command(TARGET ${game} POST_BUILD VERBATIM
    COMMAND "${CMAKE_COMMAND}" -E copy_if_different ${files} "$<TARGET_FILE:pinna::pinna>"
            "$<TARGET_FILE_DIR:${game}>"
    COMMAND "${CMAKE_COMMAND}" -E copy_directory "${root}/licenses"
            "$<TARGET_FILE_DIR:${game}>/pinna-licenses")
  set_property(TARGET ${game} APPEND PROPERTY BUILD_RPATH "$ORIGIN")
endfunction()
