# Only the few libraries that Flying Edges needs, since VTK's own package asks for all of its dependencies.
foreach(version 9.5 9.4 9.3 9.2 9.1)
  find_path(KNOLL_VTK_INCLUDE vtkFlyingEdges3D.h PATH_SUFFIXES vtk-${version})
  foreach(part FiltersCore CommonExecutionModel CommonDataModel CommonMisc CommonCore sys)
    find_library(KNOLL_VTK_${part} vtk${part}-${version})
  endforeach()
endforeach()
if(KNOLL_VTK_INCLUDE AND KNOLL_VTK_FiltersCore)
  target_sources(knoll-bench PRIVATE peers/vtk.cpp)
  set_source_files_properties(peers/vtk.cpp PROPERTIES COMPILE_OPTIONS "-isystem;${KNOLL_VTK_INCLUDE}")
  target_link_libraries(knoll-bench PRIVATE ${KNOLL_VTK_FiltersCore} ${KNOLL_VTK_CommonExecutionModel}
    ${KNOLL_VTK_CommonDataModel} ${KNOLL_VTK_CommonMisc} ${KNOLL_VTK_CommonCore} ${KNOLL_VTK_sys})
  # So that the libraries which those need are looked for beside them too.
  target_link_options(knoll-bench PRIVATE $<$<PLATFORM_ID:Linux>:LINKER:--disable-new-dtags>)
endif()
