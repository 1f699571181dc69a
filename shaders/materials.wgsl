// Works out the surface that each pixel shows, from the visibility buffer.
#include materials/ground
#include materials/meshes
#include materials/impostors

// One triangle over the whole target, which passes the depth test only on the pixels of its classes.
@vertex
fn over_class(@builtin(vertex_index) index: u32, @builtin(instance_index) number: u32) -> @builtin(position) vec4f {
    return vec4f(screen_corner(index).xy, class_depth(number), 1.0);
}
