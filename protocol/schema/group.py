"""Groups: objects that end together. Every method that makes a handle takes `group`."""
from generator.language import Method, Name
from schema.common import fade

METHODS = [
    Method("group.free", "Ends all in the scene that this connection has made in a group, and "
           "what is detached in it. An empty group is no mistake.", [
               Name("name", "The group.", required=True),
               fade("The time that its voices, and its emitters' loops, take to fade out."),
           ]),
]
