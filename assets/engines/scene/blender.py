#!/usr/bin/env python3
"""Builds the Ridgeline world in this folder in Blender 4.2 or later.

    blender --python blender.py -- [--detail 1] [--trees METRES] [--camera X,Y,Z --look-at X,Y,Z] [--save FILE.blend]

The ground is finest near the camera, and --detail multiplies the distances at which it coarsens. Trees, objects and decor
stand within --trees of the camera. Places are given in Ridgeline's axes; in Blender, X is east, Y north and Z up.
"""

import argparse
import json
import math
import sys
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import bpy
import numpy as np
from mathutils import Vector
from numpy.typing import NDArray

Json = dict[str, Any]
Floats = NDArray[np.float32]

RECORD = np.dtype([("foot", "<f4", 3), ("scale", "<f4"), ("turn", "<u2"), ("model", "<u2")])
DECOR = np.dtype([("foot", "<f4", 3), ("turn", "<i2", 4), ("scale", "<f2", 2), ("tint", "<f2", 3), ("model", "<u2")])
# A node gives way to its children within this many of its widths.
SPLIT = 0.5
CROWNS = np.array([0.028, 0.046, 0.022], np.float32)


def upright(point: Sequence[float]) -> Any:
    return Vector((point[0], -point[2], point[1]))


def linear(srgb: Any) -> Any:
    return np.where(srgb <= 0.04045, srgb / 12.92, ((srgb + 0.055) / 1.055) ** 2.4)


def collection(name: str, is_shown: bool = True) -> Any:
    made = bpy.data.collections.new(name)
    if is_shown:
        bpy.context.scene.collection.children.link(made)
    return made


def add(name: str, data: Any, into: Any) -> Any:
    made = bpy.data.objects.new(name, data)
    into.objects.link(made)
    return made


def node(tree: Any, kind: str, inputs: dict[Any, Any] | None = None, **settings: Any) -> Any:
    """Adds a node, whose inputs are values or other nodes' outputs."""
    made = tree.nodes.new(kind)
    for name, value in settings.items():
        setattr(made, name, value)
    for name, value in (inputs or {}).items():
        if isinstance(value, bpy.types.NodeSocket):
            tree.links.new(value, made.inputs[name])
        else:
            made.inputs[name].default_value = value
    return made


def nodes_of(owner: Any) -> Any:
    """The node tree of a new material or world, which before Blender 5 has none until it is asked for."""
    if owner.node_tree is None:
        owner.use_nodes = True
    return owner.node_tree


def shaded(name: str) -> tuple[Any, Any, Any]:
    """A material, its nodes and the inputs of its shader."""
    material = bpy.data.materials.new(name)
    tree = nodes_of(material)
    return material, tree, next(each for each in tree.nodes if each.type == "BSDF_PRINCIPLED").inputs


def tint_by_instance(material: Any) -> None:
    tree = nodes_of(material)
    color = next(each for each in tree.nodes if each.type == "BSDF_PRINCIPLED").inputs["Base Color"]
    tint = node(tree, "ShaderNodeAttribute", attribute_type="INSTANCER", attribute_name="tint").outputs["Vector"]
    own = color.links[0].from_socket if color.links else color.default_value[:3]
    tree.links.new(node(tree, "ShaderNodeVectorMath", {0: own, 1: tint}, operation="MULTIPLY").outputs[0], color)


def set_normals(mesh: Any, normals: Floats) -> None:
    """One for each vertex of a grid, by row and column. Without them its skirt bends the light along every edge."""
    if bpy.app.version >= (4, 5):
        mesh.attributes.new("custom_normal", "FLOAT_VECTOR", "POINT").data.foreach_set("vector", normals.ravel())
        return
    # Older versions store a normal as its angles from the faces around it, which must then leave the skirt out.
    is_skirt = np.pad(np.zeros(np.subtract(normals.shape[:2], 3), bool), 1, constant_values=True)
    mesh.polygons.foreach_set("use_smooth", ~is_skirt.ravel())
    mesh.normals_split_custom_set_from_vertices((normals / np.linalg.norm(normals, axis=2, keepdims=True)).reshape(-1, 3).tolist())


class Place:
    def __init__(self, folder: Path, eye: Sequence[float] | None, detail: float, reach: float) -> None:
        self.data = folder / "world" / "data"
        self.world: Json = json.loads((self.data / "world.json").read_text("utf-8"))
        self.eye = np.array(eye or self.world["view"]["camera"])
        self.detail, self.reach = detail, reach
        self.models: dict[str, list[Any]] = {}
        self.images: dict[tuple[str, bool], Any] = {}
        self.library = collection("Models", is_shown=False)

    def distance(self, low: Sequence[float], high: Sequence[float]) -> float:
        return float(np.linalg.norm(self.eye - np.clip(self.eye, low, high)))

    def index(self, tile: Json) -> Json:
        found: Json = json.loads((self.data / tile["folder"] / "index.json").read_text("utf-8"))
        return found

    def pixels(self, name: str) -> Floats:
        """Red, green, blue and alpha as stored, from the north."""
        image = bpy.data.images.load(str(self.data / name))
        image.colorspace_settings.name, image.alpha_mode = "Non-Color", "CHANNEL_PACKED"
        values = np.empty((image.size[1], image.size[0], 4), np.float32)
        image.pixels.foreach_get(values.ravel())
        bpy.data.images.remove(image)
        return values[::-1]

    def imported(self, name: str, into: Any) -> list[Any]:
        before = set(bpy.data.objects)
        bpy.ops.import_scene.gltf(filepath=str(self.data / name))
        made = sorted(set(bpy.data.objects) - before, key=lambda each: str(each.name))
        for each in made:
            each.users_collection[0].objects.unlink(each)
            into.objects.link(each)
        return made

    def model(self, entry: Json) -> list[Any]:
        """Its levels of detail, from the finest."""
        if entry["file"] not in self.models:
            self.models[entry["file"]] = self.imported(entry["file"], self.library)
        return self.models[entry["file"]]

    def tiled(self, tree: Any, name: str, metres: float, is_color: bool = True) -> Any:
        """An image that repeats over the ground."""
        place = node(tree, "ShaderNodeNewGeometry").outputs["Position"]
        at = node(tree, "ShaderNodeVectorMath", {0: place, "Scale": 1 / metres}, operation="SCALE")
        # One file may serve as both, and an image has one colour space.
        if (name, is_color) not in self.images:
            image = self.images[name, is_color] = bpy.data.images.load(str(self.data / name))
            image.colorspace_settings.name = "sRGB" if is_color else "Non-Color"
        image = self.images[name, is_color]
        return node(tree, "ShaderNodeTexImage", {0: at.outputs[0]}, image=image, projection="BOX", projection_blend=0.2).outputs[0]

    def surface(self, entry: Json) -> Any:
        """The colours of the vertices, with a material's textures over them."""
        material, tree, shader = shaded(entry["name"])
        color = node(tree, "ShaderNodeVertexColor", layer_name="tint").outputs["Color"]
        fine, normal = entry["textures"], None
        for tiling, mean in [(fine, fine["mean"]), (fine["coarse"], [0.5] * 3)]:
            if tiling is None:
                continue
            grain = self.tiled(tree, tiling["color"], tiling["size"])
            share = min(tiling["strength"], 1.0)
            terms = {0: grain, 1: [share / each for each in mean], 2: [1 - share] * 3}
            factor = node(tree, "ShaderNodeVectorMath", terms, operation="MULTIPLY_ADD")
            color = node(tree, "ShaderNodeVectorMath", {0: color, 1: factor.outputs[0]}, operation="MULTIPLY").outputs[0]
            bump = {"Height": grain, "Distance": 0.03 * tiling["size"] * share} | ({"Normal": normal} if normal else {})
            normal = node(tree, "ShaderNodeBump", bump).outputs[0]
        tree.links.new(color, shader["Base Color"])
        tree.links.new(normal, shader["Normal"])
        shader["Roughness"].default_value = entry["roughness"]
        if fine["roughness"]:
            channels = node(tree, "ShaderNodeSeparateColor", {0: self.tiled(tree, fine["roughness"], fine["size"], is_color=False)})
            tree.links.new(channels.outputs["Green"], shader["Roughness"])
        shader["Specular IOR Level"].default_value = 0.15
        return material

    def leaves(self, tile: Json, nodes: list[Any], level: int, x: int, z: int) -> Iterator[tuple[int, int, int]]:
        """The nodes to build, of this one and those under it."""
        if z >= len(nodes[level]) or x >= len(nodes[level][z]):
            return
        width, (low, high) = self.world["nodeCells"] * self.world["spacing"] * 2**level, nodes[level][z][x]
        west, north = tile["origin"][0] + x * width, tile["origin"][1] + z * width
        if level == 0 or self.distance([west, low, north], [west + width, high, north + width]) > SPLIT * self.detail * width:
            yield level, x, z
        else:
            for quarter in range(4):
                yield from self.leaves(tile, nodes, level - 1, 2 * x + quarter % 2, 2 * z + quarter // 2)

    def patch(self, tile: Json, level: int, x: int, z: int, slots: NDArray[np.int32]) -> Any:
        stem = f"{tile['folder']}/lod{level}/x{x}_z{z}"
        colors = self.pixels(f"{stem}_color.png")
        rows, columns = colors.shape[:2]
        heights = np.fromfile(self.data / f"{stem}.f32", "<f4").reshape(rows, columns)
        cells, spacing = self.world["nodeCells"], self.world["spacing"]
        xs, zs = (
            tile["origin"][axis] + spacing * np.minimum((first * cells + np.arange(count)) << level, tile["cells"][axis])
            for axis, (first, count) in enumerate([(x, columns), (z, rows)])
        )
        east, north = np.meshgrid(xs, -zs)
        far = np.hypot(east - self.eye[0], north + self.eye[2]) > self.reach
        crowns = (np.minimum(1.25 * colors[..., 3], 1) * far)[..., None]
        tint = linear(colors[..., :3]) * (1 - crowns) + CROWNS * crowns
        normals = (self.pixels(f"{stem}_normal.png")[..., [0, 2, 1]] - 0.5) * [2, -2, 2]
        ids = np.rint(self.pixels(f"{stem}_material.png")[..., :1] * 255)

        # A skirt hides the gap to a coarser neighbour.
        grid = np.pad(np.dstack([east, north, heights, tint, np.ones_like(east), normals, ids]), [(1, 1), (1, 1), (0, 0)], "edge")
        drop = min(cells * spacing * 2**level / 16, float(np.ptp(heights)) + spacing)
        grid[..., 2] -= np.pad(np.zeros((rows, columns)), 1, constant_values=drop)
        corner = np.arange(grid.shape[0] * grid.shape[1], dtype=np.int32).reshape(grid.shape[:2])
        quads = np.dstack([corner[:-1, :-1], corner[1:, :-1], corner[1:, 1:], corner[:-1, 1:]]).ravel()

        mesh = bpy.data.meshes.new(stem)
        mesh.vertices.add(corner.size)
        mesh.loops.add(quads.size)
        mesh.polygons.add(quads.size // 4)
        mesh.attributes["position"].data.foreach_set("vector", grid[..., :3].astype(np.float32).ravel())
        mesh.attributes[".corner_vert"].data.foreach_set("value", quads)
        mesh.polygons.foreach_set("loop_start", np.arange(0, quads.size, 4, dtype=np.int32))
        mesh.update(calc_edges=True)
        for name, kind, domain, field, values in [
            ("tint", "FLOAT_COLOR", "POINT", "color", grid[..., 3:7].astype(np.float32)),
            ("material_index", "INT", "FACE", "value", slots[grid[:-1, :-1, 10].astype(int)]),
        ]:
            mesh.attributes.new(name, kind, domain).data.foreach_set(field, values.ravel())
        set_normals(mesh, grid[..., 7:10].astype(np.float32))
        return mesh

    def build_ground(self) -> None:
        into, slots = collection("Ground"), np.zeros(256, np.int32)
        surfaces = [self.surface(entry) for entry in self.world["materials"]]
        slots[[entry["id"] for entry in self.world["materials"]]] = range(len(surfaces))
        for tile in self.world["tiles"]:
            for level, x, z in self.leaves(tile, self.index(tile)["nodes"], tile["levels"] - 1, 0, 0):
                mesh = self.patch(tile, level, x, z, slots)
                for surface in surfaces:
                    mesh.materials.append(surface)
                add(mesh.name, mesh, into)

    def instancer(self, entry: Json) -> Any:
        """Geometry nodes that stand a model on each point: in full in a render, and at its simplest while working."""
        tree, levels = bpy.data.node_groups.new(entry["name"], "GeometryNodeTree"), self.model(entry)
        for side in ("INPUT", "OUTPUT"):
            tree.interface.new_socket("Geometry", in_out=side, socket_type="NodeSocketGeometry")
        full, simple = (node(tree, "GeometryNodeObjectInfo", {"Object": each}).outputs["Geometry"] for each in (levels[1], levels[-1]))
        is_working = node(tree, "GeometryNodeIsViewport").outputs[0]
        chosen = node(tree, "GeometryNodeSwitch", {"Switch": is_working, "False": full, "True": simple})
        turn, size = (
            node(tree, "GeometryNodeInputNamedAttribute", {"Name": name}, data_type=kind).outputs[0]
            for name, kind in [("turn", "QUATERNION"), ("size", "FLOAT_VECTOR")]
        )
        inputs = {"Points": node(tree, "NodeGroupInput").outputs[0], "Instance": chosen.outputs[0], "Rotation": turn, "Scale": size}
        node(tree, "NodeGroupOutput", {0: node(tree, "GeometryNodeInstanceOnPoints", inputs).outputs[0]})
        return tree

    def records(self, stem: str, kind: Any) -> Iterator[tuple[int, Any]]:
        """Those within reach, by the number of their model."""
        lists = [np.fromfile(self.data / tile["folder"] / f"{stem}.bin", kind) for tile in self.world["tiles"]]
        near = np.concatenate([each[np.hypot(*(each["foot"] - self.eye).T[::2]) <= self.reach] for each in lists])
        return ((number, near[near["model"] == number]) for number in np.unique(near["model"]))

    def stand(self, entry: Json, feet: Floats, turns: Floats, sizes: Floats, into: Any) -> Any:
        """Turns are quaternions, and sizes are across and up. Gives the points that the model stands on."""
        points = bpy.data.meshes.new(entry["name"])
        points.vertices.add(len(feet))
        points.vertices.foreach_set("co", (feet[:, [0, 2, 1]] * np.array([1, -1, 1], np.float32)).ravel())
        for name, kind, field, values in [
            ("turn", "QUATERNION", "value", turns[:, [3, 0, 2, 1]] * [1, 1, -1, 1]),
            ("size", "FLOAT_VECTOR", "vector", sizes[:, [0, 0, 1]]),
        ]:
            points.attributes.new(name, kind, "POINT").data.foreach_set(field, np.asarray(values, np.float32).ravel())
        add(entry["name"], points, into).modifiers.new("Instances", "NODES").node_group = self.instancer(entry)
        return points

    def build_props(self) -> None:
        for layer in self.world["scatterLayers"]:
            into = collection(layer["name"])
            for number, records in self.records(layer["fileStem"], RECORD):
                half = records["turn"] * (math.pi / 65536)
                turns = np.column_stack([0 * half, np.sin(half), 0 * half, np.cos(half)])
                self.stand(layer["models"][number], records["foot"], turns, records["scale"][:, None].repeat(2, 1), into)

    def build_decor(self) -> None:
        into, materials = collection("Decor"), set()
        for number, records in self.records("decor.pieces", DECOR):
            entry = self.world["decor"][number]
            points = self.stand(entry, records["foot"], records["turn"] / 32767, records["scale"], into)
            points.attributes.new("tint", "FLOAT_VECTOR", "POINT").data.foreach_set("vector", records["tint"].astype(np.float32).ravel())
            materials |= {material for level in self.model(entry) for material in level.data.materials}
        for material in materials:
            tint_by_instance(material)

    def build_water(self) -> None:
        if self.world["bridges"]:
            self.imported(self.world["bridges"], collection("Bridges"))
        if entry := self.world["water"]:
            material, tree, shader = shaded("Water")
            shader["Base Color"].default_value = [*linear(np.array(list(bytes.fromhex(entry["color"][1:]))) / 255), 1]
            shader["Roughness"].default_value, shader["IOR"].default_value, shader["Alpha"].default_value = 0.06, 1.33, 0.85
            ripples = node(tree, "ShaderNodeTexNoise", {"Vector": node(tree, "ShaderNodeNewGeometry").outputs["Position"], "Scale": 0.8})
            tree.links.new(node(tree, "ShaderNodeBump", {"Height": ripples.outputs[0], "Distance": 0.04}).outputs[0], shader["Normal"])
            for sheet in self.imported(entry["file"], collection("Water")):
                sheet.data.materials[0] = material

    def build_places(self) -> None:
        roads, markers = collection("Roads"), collection("Markers")
        for entry in self.world["roads"]:
            curve = bpy.data.curves.new(entry["kind"], "CURVE")
            curve.dimensions = "3D"
            line = curve.splines.new("POLY")
            line.points.add(len(entry["points"]) - 1)
            line.points.foreach_set("co", [value for point in entry["points"] for value in (*upright(point), 1)])
            road = add(entry["name"] or entry["kind"], curve, roads)
            road["kind"], road["width"] = entry["kind"], entry["width"]
        for entry in self.world["markers"]:
            marker = add(entry["name"] or "marker", self.model(entry["model"])[0].data if entry["model"] else None, markers)
            marker.location, marker.scale = upright(entry["position"]), [entry["scale"]] * 3
            marker.rotation_euler.z = math.radians(entry["rotation"])
            marker["name"], marker["kind"], marker["data"] = entry["name"], entry["kind"], json.dumps(entry["data"], ensure_ascii=False)

    def build_view(self, target: Sequence[float] | None) -> None:
        scene, view, into = bpy.context.scene, self.world["view"], collection("View")
        lens = bpy.data.cameras.new("Opening view")
        lens.sensor_fit, lens.clip_start, lens.clip_end = "VERTICAL", 0.2, 200_000
        lens.angle_y = math.radians(50)
        scene.camera = add(lens.name, lens, into)
        scene.camera.location = upright(self.eye.tolist())
        scene.camera.rotation_euler = (upright(target or view["lookAt"]) - scene.camera.location).to_track_quat("-Z", "Y").to_euler()

        light = bpy.data.lights.new("Sun", "SUN")
        light.energy, light.color = 4.5, (1.0, 0.94, 0.85)
        tilt, bearing = math.radians(90 - max(view["sunElevation"], 1)), math.radians(180 - view["sunAzimuth"])
        add(light.name, light, into).rotation_euler = (tilt, 0, bearing)
        scene.world = bpy.data.worlds.new("Sky")
        sky = nodes_of(scene.world)
        rise = node(sky, "ShaderNodeSeparateXYZ", {0: node(sky, "ShaderNodeTexCoord").outputs["Generated"]}).outputs["Z"]
        blues = node(sky, "ShaderNodeValToRGB", {0: rise})
        for stop, position, color in zip(blues.color_ramp.elements, (0, 0.5), [(0.5, 0.62, 0.78, 1), (0.2, 0.34, 0.64, 1)], strict=True):
            stop.position, stop.color = position, color
        sky.links.new(blues.outputs[0], next(each for each in sky.nodes if each.type == "BACKGROUND").inputs["Color"])
        scene.view_settings.view_transform = "Standard"
        # A ray passes through many leaves' holes.
        scene.cycles.transparent_max_bounces = 128
        for space in (area.spaces[0] for screen in bpy.data.screens for area in screen.areas if area.type == "VIEW_3D"):
            space.clip_end, space.region_3d.view_perspective = lens.clip_end, "CAMERA"


def point(text: str) -> list[float]:
    x, y, z = map(float, text.split(","))
    return [x, y, z]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--detail", type=float, default=1.0)
    parser.add_argument("--trees", type=float, default=4000.0)
    parser.add_argument("--camera", type=point)
    parser.add_argument("--look-at", type=point)
    parser.add_argument("--save", type=Path)
    options = parser.parse_args(sys.argv[sys.argv.index("--") + 1 :] if "--" in sys.argv else [])

    # Run from Blender's text editor, a script knows only the name of its text.
    text = bpy.data.texts.get(Path(__file__).name)
    folder = Path(bpy.path.abspath(text.filepath) if text else __file__).resolve().parent
    if not bpy.data.filepath and not bpy.data.is_dirty:
        bpy.data.batch_remove([each for each in bpy.data.objects if each.name in ("Cube", "Light", "Camera")])
    place = Place(folder, options.camera, options.detail, options.trees)
    place.build_ground()
    place.build_props()
    place.build_decor()
    place.build_water()
    place.build_places()
    place.build_view(options.look_at)
    if options.save:
        bpy.ops.wm.save_as_mainfile(filepath=str(options.save.resolve()))


if __name__ == "__main__":
    main()
