embree_dep = dependency('embree', version: '>= 3.6', modules: ['embree'],
                        required: get_option('embree'))
tracer_arguments = []
if embree_dep.found()
  tracer_arguments = ['-DEMBREE_MAJOR=' + embree_dep.version().split('.')[0]]
endif

acoustics_lib = static_library('acoustics',
  'air.c', 'bends.c', 'brick_cells.c', 'brick_passages.c', 'brick_survey.c', 'chain.c', 'changes.c',
  'clusters.c', 'decay.c', 'detour.c', 'diffraction.c', 'direct.c', 'echoes.c', 'edges.c',
  'estimates.c', 'facets.c', 'field.c', 'field_join.c', 'flow.c', 'flow_solve.c', 'gather.c',
  'grouping.c', 'images.c', 'itinerary.c', 'landing.c', 'material.c', 'mesh.c', 'motions.c', 'outlook.c',
  'probe.c', 'rays.c', 'reflected.c', 'reflections.c', 'reverbs.c', 'rims.c', 'routes.c',
  'scenery.c', 'sends.c', 'simulation.c', 'spaces.c', 'spread.c', 'tally.c', 'walls.c', 'way.c',
  'world.c',
  embree_dep.found() ? 'tracer_embree.c' : 'tracer_none.c',
  c_args: tracer_arguments, include_directories: [server_includes, root_includes],
  dependencies: [embree_dep, dsp_dep, protocol_dep])
acoustics_dep = declare_dependency(link_with: acoustics_lib, include_directories: server_includes,
  dependencies: dsp_dep)
