// What covers the ground around the camera, grown from nothing but its numbers and the ground's materials.
#include cover/blades
#include cover/ferns
#include cover/flowers
#include cover/stones
#include cover/herbs
