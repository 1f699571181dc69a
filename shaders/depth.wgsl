// All geometry, for the eye and for the shadow maps.
#include depth/ground
#include depth/meshes
#include depth/impostors
