# hmm installs only a program. This wants its headers in include/hmm, and its sources but main.cpp as a library.
find_path(KNOLL_HMM_INCLUDE hmm/triangulator.h)
find_library(KNOLL_HMM_LIBRARY hmm)
if(KNOLL_HMM_INCLUDE AND KNOLL_HMM_LIBRARY)
  target_sources(knoll-bench PRIVATE peers/hmm.cpp)
  target_include_directories(knoll-bench SYSTEM PRIVATE ${KNOLL_HMM_INCLUDE})
  target_link_libraries(knoll-bench PRIVATE ${KNOLL_HMM_LIBRARY})
endif()
