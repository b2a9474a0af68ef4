fuzz_targets = {'wire': server_dep, 'config': server_dep, 'media': server_dep, 'bank': schema_dep,
                'trace': pinnactl_dep}
fuzz_wraps = {'wire': ['-Wl,--wrap=decoder_pool_add_owner', '-Wl,--wrap=decoder_pool_remove_owner']}
foreach name, code : fuzz_targets
  if get_option('fuzz')
    executable('fuzz_' + name, 'fuzz_' + name + '.c', dependencies: code,
      link_args: ['-fsanitize=fuzzer', fuzz_wraps.get(name, [])])
  else
    # Compiled all the same, so that it keeps up with the code and is linted.
    static_library('fuzz_' + name, 'fuzz_' + name + '.c', dependencies: code)
  endif
endforeach
