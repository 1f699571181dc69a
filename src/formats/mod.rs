//! Reading and writing single image, elevation and mesh files.
