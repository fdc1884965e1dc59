@tool
class_name KnollRecipe
extends Resource
## A recipe or a pack in the project. Being a resource makes it part of an exported game.
##
## A [KnollWorld] names it by its path.

## The file's contents.
var bytes := PackedByteArray()
