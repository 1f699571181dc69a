#!/usr/bin/env python3
"""Builds an exported scene in Blender, and writes what Blender finds in it.

Arguments: the scene's folder, a file of questions, and one for the answers.
"""

import json
import math
import runpy
import sys
import time
from pathlib import Path
from typing import Any

import bpy
from mathutils import Vector


def ours(point: Any) -> list[float]:
    return [point.x, point.z, -point.y]


def theirs(point: list[float]) -> Any:
    return Vector((point[0], -point[2], point[1]))


def pose(matrix: Any) -> list[float]:
    return [*ours(matrix.translation), matrix.to_scale().z, math.degrees(matrix.to_euler().z)]


def ground_under(place: list[float]) -> tuple[float, list[float]]:
    """The height there, and the normal that shades the nearest corner."""
    hits = ((each.ray_cast(theirs(place) + Vector((0, 0, 500)), (0, 0, -1)), each.data) for each in members("Ground"))
    (_, point, _, face), mesh = max((pair for pair in hits if pair[0][0]), key=lambda pair: pair[0][1].z)
    corner = min(mesh.polygons[face].loop_indices, key=lambda each: (mesh.vertices[mesh.loops[each].vertex_index].co - point).length)
    return point.z, ours(mesh.corner_normals[corner].vector)


def members(name: str) -> Any:
    return bpy.data.collections[name].objects


def draw(view: dict[str, Any], size: list[int]) -> None:
    scene = bpy.context.scene
    scene.camera.location = theirs(view["camera"])
    scene.camera.rotation_euler = (theirs(view["lookAt"]) - scene.camera.location).to_track_quat("-Z", "Y").to_euler()
    scene.render.engine, scene.cycles.samples, scene.cycles.max_bounces = "CYCLES", 8, 3
    scene.render.resolution_x, scene.render.resolution_y = size
    scene.render.filepath = view["picture"]
    bpy.ops.render.render(write_still=True)


def main() -> None:
    folder, questions, answers = map(Path, sys.argv[1:])
    asked, start = json.loads(questions.read_text()), time.monotonic()
    sys.argv = ["blender", "--", *asked["options"]]
    runpy.run_path(str(folder / "blender.py"), run_name="__main__")
    graph = bpy.context.evaluated_depsgraph_get()
    seconds, ground = time.monotonic() - start, [ground_under(place) for place in asked["rays"]]
    decor = {each.name for each in members("Decor")}
    stood = [(each.parent.name in decor, each.matrix_world.copy()) for each in graph.object_instances if each.is_instance]
    found = {
        "seconds": seconds,
        "camera": ours(bpy.context.scene.camera.location),
        "heights": [height for height, _ in ground],
        "normals": [normal for _, normal in ground],
        "instances": [pose(matrix) for is_decor, matrix in stood if not is_decor],
        "decor": [ours(matrix @ theirs([1, 1, 1])) for is_decor, matrix in stood if is_decor],
        "water": {each.name: max((each.matrix_world @ Vector(at)).z for at in each.bound_box) for each in members("Water")},
        "markers": {each["name"]: {"pose": pose(each.matrix_world), "data": json.loads(each["data"])} for each in members("Markers")},
        "roads": {each.name: ours(each.data.splines[0].points[0].co) for each in members("Roads")},
    }
    answers.write_text(json.dumps(found))
    for view in asked["views"]:
        draw(view, asked["size"])


if __name__ == "__main__":
    main()
