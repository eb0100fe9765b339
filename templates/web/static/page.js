// Every page of the web.
