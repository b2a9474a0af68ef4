subdir('pinnactl')
if not is_windows
  subdir('bench')
endif
subdir('demos')
