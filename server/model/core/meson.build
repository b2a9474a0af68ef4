property_conversions = custom_target('property_conversions',
  output: ['property_conversions.h', 'property_conversions.c'],
  command: [generate, '@OUTPUT@'], depend_files: schema_files)
server_sources += property_conversions
