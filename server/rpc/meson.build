server_sources += files(
  'connection.c', 'inbox.c', 'acceptors.c', 'service.c', 'sockets_linux.c', 'token.c')
