# The values that have no default. Every other set is laid over this one.
image: {repository: parlor-server}
publicUrl: https://play.games.example
database: {secret: parlor-database}
