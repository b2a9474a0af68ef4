server_sources += files(
  'connection.c', 'inbox.c', 'acceptors.c', 'service.c', 'token.c')
