using System.Collections.Generic;
using System.IO;
using System.Linq;
using UnityEditor;
using UnityEngine;

namespace Ridgeline
{
    /// <summary>A pack's materials as terrain layers. Those that lie nowhere are left out, and the most alike are merged.</summary>
    public sealed class RidgelineLayers
    {
        /// <summary>How much another texture counts for, beside the distance between two colours.</summary>
        const float OtherTexture = 0.08f;

        sealed class Group
        {
            /// <summary>The one that covers most comes first.</summary>
            public List<int> Materials;
            public float Cover;
            public Color Color;
        }

        public readonly TerrainLayer[] Layers;
        readonly RidgelinePack pack;
        readonly List<Group> groups;

        public RidgelineLayers(RidgelinePack pack, int most)
        {
            this.pack = pack;
            Ground[] materials = pack.Manifest.materials;
            var cover = new double[materials.Length];
            foreach (Tile tile in pack.Manifest.tiles)
                ReadWeights(tile, (material, _, weight) => cover[material] += weight);
            groups = Enumerable.Range(0, materials.Length)
                .Where(material => cover[material] > 0)
                .Select(material => new Group { Materials = new List<int> { material }, Cover = (float)cover[material], Color = Parse(materials[material].color) })
                .ToList();
            while (groups.Count > most)
                MergeTwo();
            Layers = groups.Select(MakeLayer).ToArray();
        }

        /// <summary>A tile's weights by row from the south, column and layer.</summary>
        public float[,,] Weights(Tile tile)
        {
            int side = pack.Manifest.weightMapSize;
            int[] layerOf = Enumerable.Range(0, pack.Manifest.materials.Length)
                .Select(material => groups.FindIndex(group => group.Materials.Contains(material)))
                .ToArray();
            var weights = new float[side, side, groups.Count];
            ReadWeights(tile, (material, texel, weight) => weights[texel / side, texel % side, layerOf[material]] += weight);
            return weights;
        }

        void ReadWeights(Tile tile, System.Action<int, int, float> visit)
        {
            for (int first = 0; first < pack.Manifest.materials.Length; first += 4)
            {
                int width;
                Color32[] pixels = pack.Pixels($"{tile.folder}/weights_{first / 4}.png", out width);
                for (int texel = 0; texel < pixels.Length; texel++)
                    for (int channel = 0; channel < 4; channel++)
                        if (pixels[texel][channel] > 0)
                            visit(first + channel, texel, pixels[texel][channel] / 255f);
            }
        }

        static Color Parse(string text)
        {
            Color color;
            ColorUtility.TryParseHtmlString(text, out color);
            return color;
        }

        Ground Leader(Group group) => pack.Manifest.materials[group.Materials[0]];

        /// <summary>What merging would change: the lesser cover, times how unlike the two are.</summary>
        float Cost(Group kept, Group lost)
        {
            float unlike = ((Vector4)(kept.Color - lost.Color)).magnitude + (Leader(kept).textures.color == Leader(lost).textures.color ? 0 : OtherTexture);
            return Mathf.Sqrt(lost.Cover) * unlike * unlike;
        }

        void MergeTwo()
        {
            var pairs = from kept in groups from lost in groups where kept != lost && kept.Cover >= lost.Cover select new { kept, lost };
            var best = pairs.OrderBy(pair => Cost(pair.kept, pair.lost)).First();
            best.kept.Cover += best.lost.Cover;
            best.kept.Color = Color.Lerp(best.kept.Color, best.lost.Color, best.lost.Cover / best.kept.Cover);
            best.kept.Materials.AddRange(best.lost.Materials);
            groups.Remove(best.lost);
        }

        TerrainLayer MakeLayer(Group group, int number)
        {
            Ground leader = Leader(group);
            var layer = new TerrainLayer
            {
                diffuseTexture = Tinted(leader, group.Color, $"layer_{number}.png"),
                normalMapTexture = NormalMap(leader.textures.normal),
                tileSize = new Vector2(leader.textures.size, leader.textures.size),
                smoothness = 1 - leader.roughness,
            };
            AssetDatabase.CreateAsset(layer, pack.Built($"layer_{number}.terrainlayer"));
            return layer;
        }

        /// <summary>The material's texture in a colour. Terrain shaders take its alpha for smoothness.</summary>
        Texture2D Tinted(Ground ground, Color color, string name)
        {
            int width;
            Color32[] pixels = pack.Pixels(ground.textures.color, out width);
            float[] mean = ground.textures.mean;
            var gain = new Color(1 / mean[0], 1 / mean[1], 1 / mean[2]);
            for (int texel = 0; texel < pixels.Length; texel++)
            {
                Color grain = Color.Lerp(Color.white, ((Color)pixels[texel]).linear * gain, ground.textures.strength);
                Color tinted = (grain * color.linear).gamma;
                pixels[texel] = new Color(tinted.r, tinted.g, tinted.b, 1 - ground.roughness);
            }
            var texture = new Texture2D(width, pixels.Length / width, TextureFormat.RGBA32, false, false);
            texture.SetPixels32(pixels);
            File.WriteAllBytes(pack.Built(name), texture.EncodeToPNG());
            Object.DestroyImmediate(texture);
            AssetDatabase.ImportAsset(pack.Built(name));
            return AssetDatabase.LoadAssetAtPath<Texture2D>(pack.Built(name));
        }

        Texture2D NormalMap(string name)
        {
            if (string.IsNullOrEmpty(name))
                return null;
            var importer = (TextureImporter)AssetImporter.GetAtPath(pack.PathOf(name));
            importer.textureType = TextureImporterType.NormalMap;
            importer.SaveAndReimport();
            return AssetDatabase.LoadAssetAtPath<Texture2D>(pack.PathOf(name));
        }
    }
}
