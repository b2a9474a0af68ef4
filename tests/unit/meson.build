unit_tests = [
  'test_converter', 'test_echo', 'test_handles', 'test_hrtf_design', 'test_jobs', 'test_json',
  'test_limiter', 'test_reverb', 'test_ring', 'test_scan', 'test_shedding', 'test_stream',
  'test_recorder']
unit_main = static_library('unit_main', 'main.c', dependencies: check_dep)
foreach name : unit_tests
  test(name, executable(name, name + '.c', link_with: unit_main,
                        dependencies: [server_dep, check_dep]), timeout: 120)
endforeach
