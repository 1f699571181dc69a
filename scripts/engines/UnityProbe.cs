// Runs the importer on the stand-in for Unity, and writes the terrains that it makes into a folder.
// Arguments: the compiled importer, the pack, that folder, and "HDRP" or the name of another pipeline.
using System;
using System.IO;
using System.Json;
using System.Linq;
using System.Reflection;
using UnityEditor;
using UnityEngine;
using UnityEngine.Rendering;

static class UnityProbe
{
    static void Main(string[] arguments)
    {
        Selection.activeObject = new UnityEngine.Object { name = arguments[1] };
        GraphicsSettings.currentRenderPipeline = arguments[3] == "HDRP" ? new HDRenderPipelineAsset() : null;
        Assembly.LoadFrom(arguments[0]).GetTypes()
            .SelectMany(type => type.GetMethods(BindingFlags.Static | BindingFlags.NonPublic))
            .Single(method => method.GetCustomAttribute<MenuItem>()?.Name == "Tools/Ridgeline/Build World")
            .Invoke(null, null);
        string folder = Directory.CreateDirectory(arguments[2]).FullName;
        File.WriteAllText(folder + "/terrains.json", new JsonArray(Terrain.Made.Select(terrain => Write(terrain, folder))).ToString());
    }

    static JsonValue Write(Terrain terrain, string folder)
    {
        TerrainData data = terrain.terrainData;
        string stem = $"{folder}/{terrain.gameObject.name}";
        File.WriteAllBytes(stem + ".weights", data.Weights);
        WriteFloats(stem + ".heights", data.Heights);
        WriteFloats(stem + ".trees", data.Trees.SelectMany(tree => new[] { tree.position.x, tree.position.y, tree.position.z, tree.heightScale, tree.rotation }).ToArray());
        return new JsonObject
        {
            ["stem"] = stem,
            ["position"] = List(terrain.gameObject.transform.localPosition),
            ["size"] = List(data.size),
            ["samples"] = data.heightmapResolution,
            ["texels"] = data.alphamapResolution,
            ["layers"] = new JsonArray(data.terrainLayers.Select(layer => (JsonValue)layer.diffuseTexture.name)),
            ["colliders"] = data.Trees.Count(tree => data.treePrototypes[tree.prototypeIndex].prefab.GetComponent<CapsuleCollider>() != null),
        };
    }

    static JsonArray List(Vector3 vector) => new JsonArray(vector.x, vector.y, vector.z);

    static void WriteFloats(string path, Array floats)
    {
        var bytes = new byte[Buffer.ByteLength(floats)];
        Buffer.BlockCopy(floats, 0, bytes, 0, bytes.Length);
        File.WriteAllBytes(path, bytes);
    }
}
