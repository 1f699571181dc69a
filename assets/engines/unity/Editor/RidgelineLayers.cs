using System;
using System.Collections.Generic;
using System.IO;
using System.Linq;
using UnityEditor;
using UnityEngine;
using Object = UnityEngine.Object;

namespace Ridgeline
{
    /// <summary>
    /// A pack's materials as terrain layers. Every four on a terrain cost it a control map, so it gets only those that lie
    /// on it, and materials that look the same share one. A merge holds for the whole world, so that it leaves no seam.
    /// </summary>
    public sealed class RidgelineLayers
    {
        /// <summary>How much another texture counts for, beside the distance between two colours.</summary>
        const float OtherTexture = 0.08f;
        /// <summary>Colours look the same if red, green and blue each differ by no more than this.</summary>
        const float SameColor = 6.5f / 255;
        const int LeastSide = 16;

        sealed class Group
        {
            /// <summary>The one that covers most comes first.</summary>
            public List<int> Materials;
            public float Cover;
            public Color Color;
            public TerrainLayer Layer;
        }

        /// <summary>The texels along a terrain's control maps.</summary>
        public readonly int Side;
        readonly RidgelinePack pack;
        readonly List<Group> groups;
        /// <summary>By the name of each part.</summary>
        readonly Dictionary<string, HashSet<Group>> present = new Dictionary<string, HashSet<Group>>();

        /// <summary>No terrain is left with more than <paramref name="most"/> layers.</summary>
        public RidgelineLayers(RidgelinePack pack, int cuts, int most)
        {
            this.pack = pack;
            Side = Math.Max(pack.Manifest.weightMapSize / cuts, LeastSide);
            groups = pack.Manifest.materials.Select((ground, material) => new Group { Materials = new List<int> { material }, Color = Parse(ground.color) }).ToList();
            foreach (Tile tile in pack.Manifest.tiles)
                Survey(tile, cuts);
            groups.RemoveAll(group => group.Cover == 0);
            MergeTwins();
            foreach (HashSet<Group> together in present.Values.OrderByDescending(together => together.Count))
                while (together.Count > most)
                    MergeTwo(together);
            for (int number = 0; number < groups.Count; number++)
                groups[number].Layer = MakeLayer(groups[number], number);
        }

        /// <summary>A tile's images, each with the weights of four materials.</summary>
        public Color32[][] WeightMaps(Tile tile)
        {
            int width;
            return Enumerable.Range(0, (pack.Manifest.materials.Length + 3) / 4).Select(map => pack.Pixels($"{tile.folder}/weights_{map}.png", out width)).ToArray();
        }

        public TerrainLayer[] On(Part part) => GroupsOn(part).Select(group => group.Layer).ToArray();

        /// <summary>A part's weights by row from the south, column and layer of <see cref="On"/>.</summary>
        public float[,,] Weights(Part part, Color32[][] maps)
        {
            List<Group> own = GroupsOn(part);
            int[] layerOf = Enumerable.Range(0, pack.Manifest.materials.Length)
                .Select(material => own.FindIndex(group => group.Materials.Contains(material)))
                .ToArray();
            var weights = new float[Side, Side, own.Count];
            ReadWeights(part, maps, (material, row, column, weight) => weights[row, column, layerOf[material]] += weight);
            return weights;
        }

        List<Group> GroupsOn(Part part) => groups.FindAll(present[part.Name].Contains);

        /// <summary>Finds what lies where, while each material is still a group of its own.</summary>
        void Survey(Tile tile, int cuts)
        {
            Color32[][] maps = WeightMaps(tile);
            foreach (Part part in Part.Of(tile, cuts))
            {
                var cover = new double[groups.Count];
                ReadWeights(part, maps, (material, row, column, weight) => cover[material] += weight);
                present[part.Name] = new HashSet<Group>(groups.Where((group, material) => cover[material] > 0));
                for (int material = 0; material < cover.Length; material++)
                    groups[material].Cover += (float)cover[material];
            }
        }

        /// <summary>Each of a part's texels takes the tile's nearest, which keeps edges as sharp as they were.</summary>
        void ReadWeights(Part part, Color32[][] maps, Action<int, int, int, float> visit)
        {
            int whole = pack.Manifest.weightMapSize;
            Func<int, int[]> nearest = along => part.Samples(along, Side, whole).Select(place => (int)(place + 0.5)).ToArray();
            int[] columns = nearest(part.Column), rows = nearest(part.Row);
            for (int map = 0; map < maps.Length; map++)
                for (int row = 0; row < Side; row++)
                    for (int column = 0; column < Side; column++)
                    {
                        Color32 pixel = maps[map][rows[row] * whole + columns[column]];
                        for (int channel = 0; channel < 4; channel++)
                            if (pixel[channel] > 0)
                                visit(4 * map + channel, row, column, pixel[channel] / 255f);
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

        static bool LookTheSame(Ground one, Ground other)
        {
            Textures a = one.textures, b = other.textures;
            Color apart = Parse(one.color) - Parse(other.color);
            return a.color == b.color && a.normal == b.normal && a.roughness == b.roughness && a.size == b.size && a.strength == b.strength
                && one.roughness == other.roughness && new[] { apart.r, apart.g, apart.b }.All(each => Math.Abs(each) <= SameColor);
        }

        void MergeTwins()
        {
            Ground[] materials = pack.Manifest.materials;
            var kept = new List<Group>();
            foreach (Group group in groups.OrderByDescending(each => each.Cover).ToArray())
            {
                Group twin = kept.Find(each => each.Materials.All(material => LookTheSame(materials[material], Leader(group))));
                if (twin == null)
                    kept.Add(group);
                else
                    Merge(twin, group);
            }
        }

        void MergeTwo(HashSet<Group> together)
        {
            List<Group> own = groups.FindAll(together.Contains);
            var pairs = from kept in own from lost in own where kept != lost && kept.Cover >= lost.Cover select new { kept, lost };
            var best = pairs.OrderBy(pair => Cost(pair.kept, pair.lost)).First();
            Merge(best.kept, best.lost);
        }

        void Merge(Group kept, Group lost)
        {
            kept.Cover += lost.Cover;
            kept.Color = Color.Lerp(kept.Color, lost.Color, lost.Cover / kept.Cover);
            kept.Materials.AddRange(lost.Materials);
            groups.Remove(lost);
            foreach (HashSet<Group> together in present.Values)
                if (together.Remove(lost))
                    together.Add(kept);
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
            int width, roughWidth = 0;
            Color32[] pixels = pack.Pixels(ground.textures.color, out width);
            Color32[] rough = string.IsNullOrEmpty(ground.textures.roughness) ? null : pack.Pixels(ground.textures.roughness, out roughWidth);
            int height = pixels.Length / width;
            float[] mean = ground.textures.mean;
            var gain = new Color(1 / mean[0], 1 / mean[1], 1 / mean[2]);
            for (int texel = 0; texel < pixels.Length; texel++)
            {
                Color grain = Color.Lerp(Color.white, ((Color)pixels[texel]).linear * gain, ground.textures.strength);
                Color tinted = (grain * color.linear).gamma;
                float roughness = ground.roughness;
                if (rough != null)
                    roughness = rough[texel / width * (rough.Length / roughWidth) / height * roughWidth + texel % width * roughWidth / width].g / 255f;
                pixels[texel] = new Color(tinted.r, tinted.g, tinted.b, 1 - roughness);
            }
            var texture = new Texture2D(width, height, TextureFormat.RGBA32, false, false);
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
