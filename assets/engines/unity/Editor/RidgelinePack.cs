using System;
using System.IO;
using UnityEditor;
using UnityEngine;

namespace Ridgeline
{
    // The parts of manifest.json and places.json that the importer reads. JsonUtility leaves no object null, so an
    // absent one shows by its empty `file`.
    [Serializable] public sealed class Manifest
    {
        public int heightmapResolution, weightMapSize;
        public Ground[] materials;
        public Layer[] scatterLayers;
        public Tile[] tiles;
        public Water water;
        public string bridges;
    }

    [Serializable] public sealed class Ground { public string name, color; public float roughness; public Textures textures; }
    [Serializable] public sealed class Textures { public string color, normal, roughness; public float size, strength; public float[] mean; }
    [Serializable] public sealed class Layer { public string fileStem; public Model[] models; }
    [Serializable] public sealed class Model { public string name, file; public float height, radius, colliderRadius; public float[] lodDistances; }
    [Serializable] public sealed class Tile { public string folder, heightmap; public float[] terrainSize, terrainPosition; }
    [Serializable] public sealed class Water { public string file; }
    [Serializable] public sealed class Places { public Marker[] markers; }
    [Serializable] public sealed class Marker { public string name, kind, dataText; public Vector3 position; public float rotation, scale; public Model model; }

    /// <summary>What becomes one terrain: one of the <c>Cuts</c> × <c>Cuts</c> squares of a tile, counted from its south-west.</summary>
    public struct Part
    {
        public Tile Tile;
        public int Cuts, Column, Row;

        public static Part[] Of(Tile tile, int cuts)
        {
            var parts = new Part[cuts * cuts];
            for (int number = 0; number < parts.Length; number++)
                parts[number] = new Part { Tile = tile, Cuts = cuts, Column = number % cuts, Row = number / cuts };
            return parts;
        }

        public string Name => Cuts == 1 ? Tile.folder : $"{Tile.folder}_{Column}_{Row}";

        /// <summary>
        /// Where the samples along a column or row of parts lie among those of a tile's map. Both run from edge to edge,
        /// so neighbours share their last.
        /// </summary>
        public double[] Samples(int columnOrRow, int ofPart, int ofTile)
        {
            var places = new double[ofPart];
            for (int sample = 0; sample < ofPart; sample++)
                places[sample] = (double)(columnOrRow * (ofPart - 1) + sample) * (ofTile - 1) / (Cuts * (ofPart - 1));
            return places;
        }
    }

    /// <summary>A folder exported with <c>--format unity</c>, within Assets.</summary>
    public sealed class RidgelinePack
    {
        public readonly Manifest Manifest;
        readonly string folder;

        RidgelinePack(string folder)
        {
            this.folder = folder;
            Manifest = Json<Manifest>("manifest.json");
        }

        /// <summary>The selected folder if it is a pack, or else the one that has this script.</summary>
        public static RidgelinePack Find()
        {
            string selected = AssetDatabase.GetAssetPath(Selection.activeObject);
            if (!string.IsNullOrEmpty(selected) && File.Exists(selected + "/places.json"))
                return new RidgelinePack(selected);
            string script = AssetDatabase.GUIDToAssetPath(AssetDatabase.FindAssets("RidgelinePack t:MonoScript")[0]);
            return new RidgelinePack(script.Substring(0, script.LastIndexOf("/Editor/", StringComparison.Ordinal)));
        }

        public string Name => Path.GetFileName(folder);

        public string PathOf(string name) => folder + "/" + name;

        /// <summary>The path of something that the importer makes.</summary>
        public string Built(string name)
        {
            if (!AssetDatabase.IsValidFolder(PathOf("Built")))
                AssetDatabase.CreateFolder(folder, "Built");
            return PathOf("Built/" + name);
        }

        public T Json<T>(string name) => JsonUtility.FromJson<T>(File.ReadAllText(PathOf(name)));

        /// <summary>An image as it is stored, from its bottom row up, whatever its import settings are.</summary>
        public Color32[] Pixels(string name, out int width)
        {
            var texture = new Texture2D(2, 2, TextureFormat.RGBA32, false, true);
            texture.LoadImage(File.ReadAllBytes(PathOf(name)));
            Color32[] pixels = texture.GetPixels32();
            width = texture.width;
            UnityEngine.Object.DestroyImmediate(texture);
            return pixels;
        }
    }
}
