// Chooses what one batch draws. The kernels run in the order of these files.
#include choose/pyramid
#include choose/props
#include choose/cover
#include choose/sorting
