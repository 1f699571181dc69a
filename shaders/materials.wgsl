// Works out the surface that each pixel shows, from the visibility buffer.
#include materials/ground
#include materials/meshes
#include materials/impostors
