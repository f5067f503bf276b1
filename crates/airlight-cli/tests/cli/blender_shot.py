"""Builds and renders a shot with roll, zoom, lens shift and a moving sun, in the current folder."""

from pathlib import Path

import bpy
from mathutils import Vector

BALLS = [(-2.0, 12.0, 3.0), (2.5, 10.0, 0.5), (0.3, 15.0, -0.5)]

bpy.ops.wm.read_factory_settings(use_empty=True)
scene = bpy.context.scene
scene.frame_start, scene.frame_end = 1, 3
scene.render.fps, scene.render.fps_base = 30, 1.001
scene.render.engine = "CYCLES"
scene.cycles.samples, scene.cycles.use_denoising, scene.cycles.use_adaptive_sampling = 64, False, False
scene.render.resolution_x, scene.render.resolution_y = 240, 160
scene.render.film_transparent = True
scene.render.image_settings.file_format, scene.render.filepath = "OPEN_EXR", "//plate.####"

for place in BALLS:
    bpy.ops.mesh.primitive_uv_sphere_add(location=place, radius=0.3)

# The camera hangs from a moving rig, so that its own transform is not its place in the world.
bpy.ops.object.empty_add()
rig = bpy.context.object
bpy.ops.object.camera_add(location=(0.0, 0.0, 2.0))
scene.camera = camera = bpy.context.object
camera.parent = rig
bpy.ops.object.light_add(type="SUN")
sun = bpy.context.object
sun.data.angle, sun.data.energy = 0.05, 3.0
# A ball far up the sun's axis stands for its disc.
bpy.ops.mesh.primitive_uv_sphere_add(location=(0.0, 0.0, 1e4), radius=250.0)
bpy.context.object.parent, camera.data.clip_end = sun, 1e5

for frame, turn in [(1, 0.0), (3, 1.0)]:
    rig.location, rig.rotation_euler = (turn, -turn, 0.0), (0.0, 0.0, 0.1 * turn)
    camera.rotation_euler = (1.62, 0.3 - 0.7 * turn, 0.0)
    camera.data.lens, camera.data.shift_x, camera.data.shift_y = 24 + 10 * turn, 0.12 - 0.2 * turn, 0.03 + 0.04 * turn
    toward_sun = Vector((0.25 - 0.5 * turn, 1.0, 0.25 + 0.05 * turn))
    sun.rotation_euler = toward_sun.to_track_quat("Z", "Y").to_euler("XYZ", sun.rotation_euler)
    for item, paths in [(rig, ["location", "rotation_euler"]), (camera.data, ["lens", "shift_x", "shift_y"])]:
        for path in paths:
            item.keyframe_insert(path, frame=frame)
    for item in [camera, sun]:
        item.keyframe_insert("rotation_euler", frame=frame)

bpy.ops.wm.save_as_mainfile(filepath=str(Path("shot.blend").resolve()))
bpy.ops.render.render(animation=True)
