"""Writes a Blender scene's animated camera and sun as an Airlight scene file.

    blender -b shot.blend -P blender_export.py -- shot.toml

Installed as an add-on, it is File > Export > Airlight scene.
"""

from __future__ import annotations

import json
import math
import sys
from pathlib import Path
from typing import Any

import bpy
from bpy_extras.io_utils import ExportHelper

bl_info = {
    "name": "Airlight scene",
    "description": "Export the animated camera and the sun",
    "blender": (3, 0, 0),
    "category": "Import-Export",
    "location": "File > Export",
}

Table = dict[str, Any]
PROJECTIONS = {"PERSP": "perspective", "ORTHO": "orthographic"}
# Those that have no values in between.
STEPPED = {"projection", "sensor_fit"}


class ExportError(Exception):
    """The scene has something that Airlight cannot match."""


def camera_table(camera: Any) -> Table:
    lens = camera.data
    if camera.type != "CAMERA" or lens.type not in PROJECTIONS:
        raise ExportError(f"{camera.name} must be a perspective or orthographic camera")
    return {
        "projection": PROJECTIONS[lens.type],
        "transform": [list(row) for row in camera.matrix_world],
        "focal_length": lens.lens,
        "ortho_scale": lens.ortho_scale,
        "sensor_width": lens.sensor_width,
        "sensor_height": lens.sensor_height,
        "sensor_fit": lens.sensor_fit.lower(),
        "shift": [lens.shift_x, lens.shift_y],
    }


def sun_table(sun: Any, last_azimuth: float) -> Table:
    east, north, up = sun.matrix_world.col[2].xyz.normalized()
    azimuth = math.degrees(math.atan2(east, north))
    return {
        # Angles are blended as numbers, so it must not jump by a whole turn.
        "azimuth": azimuth + 360 * round((last_azimuth - azimuth) / 360),
        "elevation": math.degrees(math.atan2(up, math.hypot(east, north))),
        "irradiance": [sun.data.energy * share for share in sun.data.color],
        "angular_diameter": min(max(math.degrees(sun.data.angle), 0.01), 20.0),
    }


def table_text(name: str, times_s: list[float], tables: list[Table]) -> str:
    """JSON's numbers, lists and plain words are TOML too."""
    lines = [f"[{name}]"]
    for key in tables[0]:
        values = [json.dumps(table[key]) for table in tables]
        if len(set(values)) == 1:
            lines.append(f"{key} = {values[0]}")
            continue
        lines.append(f"{key}.keys = [")
        lines += [f"    [{time_s!r}, {value}]," for time_s, value in zip(times_s, values)]
        lines += ["]", f'{key}.ease = "step"'] if key in STEPPED else ["]"]
    return "\n".join(lines) + "\n"


def scene_text(scene: Any) -> str:
    """With a key on every frame, so constraints, drivers and cuts by markers all carry over."""
    suns = [item for item in scene.objects if item.type == "LIGHT" and item.data.type == "SUN" and not item.hide_render]
    sun = max(suns, key=lambda item: item.data.energy, default=None)
    fps = scene.render.fps / scene.render.fps_base
    if scene.render.pixel_aspect_x != scene.render.pixel_aspect_y:
        raise ExportError("the pixels must be square")
    frames = range(scene.frame_start, scene.frame_end + 1)
    cameras: list[Table] = []
    sunlight: list[Table] = []
    shown = scene.frame_current
    try:
        for frame in frames:
            scene.frame_set(frame)
            if scene.camera is None:
                raise ExportError("the scene has no camera")
            graph = bpy.context.evaluated_depsgraph_get()
            cameras.append(camera_table(scene.camera.evaluated_get(graph)))
            if sun:
                sunlight.append(sun_table(sun.evaluated_get(graph), sunlight[-1]["azimuth"] if sunlight else 180.0))
    finally:
        scene.frame_set(shown)

    times_s = [frame / fps for frame in frames]
    unit_m = 1.0 if scene.unit_settings.system == "NONE" else scene.unit_settings.scale_length
    parts = [
        f"# For --frames {frames[0]}-{frames[-1]} --fps {fps!r}\nversion = 1\n",
        table_text("space", [0.0], [{"up": "z", "metres_per_unit": unit_m}]),
        table_text("camera", times_s, cameras),
    ]
    return "\n".join(parts + ([table_text("sun", times_s, sunlight)] if sun else []))


# The published stubs of these two bases disagree, and lack the properties that Blender adds.
class ExportAirlight(bpy.types.Operator, ExportHelper):  # type: ignore[misc]
    """Write the animated camera and the sun as an Airlight scene"""

    bl_idname = "export_scene.airlight"
    bl_label = "Export Airlight scene"
    filename_ext = ".toml"

    def execute(self, context: Any) -> Any:
        try:
            Path(self.filepath).write_text(scene_text(context.scene), encoding="utf-8")  # type: ignore[attr-defined]
        except (ExportError, OSError) as error:
            self.report({"ERROR"}, str(error))
            return {"CANCELLED"}
        return {"FINISHED"}


def draw_menu_entry(menu: Any, _context: Any) -> None:
    menu.layout.operator(ExportAirlight.bl_idname, text="Airlight scene (.toml)")


def register() -> None:
    bpy.utils.register_class(ExportAirlight)
    bpy.types.TOPBAR_MT_file_export.append(draw_menu_entry)


def unregister() -> None:
    bpy.types.TOPBAR_MT_file_export.remove(draw_menu_entry)
    bpy.utils.unregister_class(ExportAirlight)


def main() -> None:
    if "--" not in sys.argv:
        register()
        return
    if sys.argv[-2] != "--":
        sys.exit("error: give one file after --, as in: blender -b shot.blend -P blender_export.py -- shot.toml")
    try:
        Path(sys.argv[-1]).write_text(scene_text(bpy.context.scene), encoding="utf-8")
    except (ExportError, OSError) as error:
        sys.exit(f"error: {error}")


if __name__ == "__main__":
    main()
