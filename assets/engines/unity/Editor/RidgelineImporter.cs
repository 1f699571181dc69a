using System;
using System.Collections.Generic;
using System.Globalization;
using System.IO;
using System.Linq;
using UnityEditor;
using UnityEngine;
using UnityEngine.Rendering;
using Object = UnityEngine.Object;

namespace Ridgeline
{
    /// <summary>Builds a Ridgeline pack in the open scene.</summary>
    public sealed class RidgelineImporter
    {
        const string GltfPackage = "com.unity.cloud.gltfast";

        /// <summary>Physics takes 65,536 shapes on one body, and the ground is one of them.</summary>
        const int MostColliders = 65535;
        const int MostCuts = 32;
        const int HdrpLayers = 8;
        const int LeastHeightmap = 33, LeastBaseMap = 16, TileBaseMap = 1024;

        /// <summary>A glTF importer mirrors X, and the pack mirrors Z.</summary>
        static readonly Quaternion HalfTurn = Quaternion.Euler(0, 180, 0);

        readonly RidgelinePack pack = RidgelinePack.Find();
        readonly Dictionary<string, GameObject> prefabs = new Dictionary<string, GameObject>();
        Transform root;
        bool hasModels;

        [MenuItem("Tools/Ridgeline/Build World")]
        static void BuildForThisPipeline() => new RidgelineImporter().Build(IsHdrp ? HdrpLayers : int.MaxValue);

        [MenuItem("Tools/Ridgeline/Build World with Eight Layers")]
        static void BuildWithEightLayers() => new RidgelineImporter().Build(8);

        [MenuItem("Tools/Ridgeline/Build World with Four Layers")]
        static void BuildWithFourLayers() => new RidgelineImporter().Build(4);

        /// <summary>By name, since a project without HDRP lacks the type.</summary>
        static bool IsHdrp => GraphicsSettings.currentRenderPipeline != null && GraphicsSettings.currentRenderPipeline.GetType().Name == "HDRenderPipelineAsset";

        void Build(int mostLayers)
        {
            string anyModel = Directory.GetFiles(pack.PathOf(""), "*.glb", SearchOption.AllDirectories).FirstOrDefault();
            hasModels = anyModel != null && AssetDatabase.LoadAssetAtPath<GameObject>(anyModel.Replace('\\', '/')) != null;
            string question = $"Trees, water and buildings are glTF files, which Unity reads with the package {GltfPackage}.";
            if (anyModel != null && !hasModels && EditorUtility.DisplayDialog("Ridgeline", question, "Install it, then build again", "Build the ground alone"))
            {
                UnityEditor.PackageManager.Client.Add(GltfPackage);
                return;
            }
            try
            {
                root = new GameObject(pack.Name).transform;
                Undo.RegisterCreatedObjectUndo(root.gameObject, "Build " + pack.Name);
                EditorUtility.DisplayProgressBar("Ridgeline", "Trees and layers", 0);
                int cuts = hasModels ? pack.Manifest.tiles.Select(CutsFor).DefaultIfEmpty(1).Max() : 1;
                var layers = new RidgelineLayers(pack, cuts, mostLayers);
                Tile[] tiles = pack.Manifest.tiles;
                for (int number = 0; number < tiles.Length; number++)
                {
                    EditorUtility.DisplayProgressBar("Ridgeline", tiles[number].folder, (float)number / tiles.Length);
                    AddTile(tiles[number], cuts, layers);
                }
                foreach (string file in new[] { pack.Manifest.water?.file, pack.Manifest.bridges }.Where(file => hasModels && !string.IsNullOrEmpty(file)))
                    Place(file, root);
                foreach (Marker marker in pack.Json<Places>("places.json").markers)
                    AddMarker(marker);
                AssetDatabase.SaveAssets();
            }
            finally
            {
                EditorUtility.ClearProgressBar();
            }
        }

        static Vector3 Vector(float[] numbers) => new Vector3(numbers[0], numbers[1], numbers[2]);

        /// <summary>
        /// The terrains along a tile that leave none with too many tree colliders. Every tile is cut as finely as the most
        /// crowded, because Unity joins only terrains of one size.
        /// </summary>
        int CutsFor(Tile tile)
        {
            bool[] isSolid = Models.Select(model => model.colliderRadius > 0).ToArray();
            TreeInstance[] solid = Trees(tile).Where(tree => isSolid[tree.prototypeIndex]).ToArray();
            for (int cuts = 1; cuts <= MostCuts; cuts *= 2)
                if (ByPart(solid, cuts).All(trees => trees.Count() <= MostColliders))
                    return cuts;
            Debug.LogWarning($"Ridgeline: {tile.folder} has too many trees in one place for Unity's tree colliders. Thin them, or turn off Enable Tree Colliders there.");
            return MostCuts;
        }

        /// <summary>A tile's trees by the place of their part in <see cref="Part.Of"/>.</summary>
        static ILookup<int, TreeInstance> ByPart(IEnumerable<TreeInstance> trees, int cuts)
        {
            Func<float, int> along = share => Math.Min((int)(share * cuts), cuts - 1);
            return trees.ToLookup(tree => along(tree.position.z) * cuts + along(tree.position.x));
        }

        static TreeInstance Within(Part part, TreeInstance tree)
        {
            tree.position = new Vector3(tree.position.x * part.Cuts - part.Column, tree.position.y, tree.position.z * part.Cuts - part.Row);
            return tree;
        }

        IEnumerable<Model> Models => pack.Manifest.scatterLayers.SelectMany(layer => layer.models);

        void AddTile(Tile tile, int cuts, RidgelineLayers layers)
        {
            byte[] raw = File.ReadAllBytes(pack.PathOf(tile.heightmap));
            Color32[][] weightMaps = layers.WeightMaps(tile);
            ILookup<int, TreeInstance> trees = ByPart(hasModels ? Trees(tile) : Enumerable.Empty<TreeInstance>(), cuts);
            foreach (Part part in Part.Of(tile, cuts))
            {
                float[,] heights = Heights(part, raw);
                // Setting the resolution changes the size, and weights are kept only by data that is an asset already.
                var data = new TerrainData
                {
                    heightmapResolution = heights.GetLength(0),
                    alphamapResolution = layers.Side,
                    baseMapResolution = Math.Max(TileBaseMap / cuts, LeastBaseMap),
                };
                data.size = new Vector3(tile.terrainSize[0] / cuts, tile.terrainSize[1], tile.terrainSize[2] / cuts);
                AssetDatabase.CreateAsset(data, pack.Built(part.Name + ".asset"));
                data.SetHeights(0, 0, heights);
                data.terrainLayers = layers.On(part);
                data.SetAlphamaps(0, 0, layers.Weights(part, weightMaps));
                if (hasModels)
                {
                    data.treePrototypes = Models.Select(model => new TreePrototype { prefab = Prefab(model) }).ToArray();
                    data.SetTreeInstances(trees[part.Row * cuts + part.Column].Select(tree => Within(part, tree)).ToArray(), false);
                }
                AddTerrain(part, data);
            }
        }

        void AddTerrain(Part part, TerrainData data)
        {
            GameObject made = Terrain.CreateTerrainGameObject(data);
            made.name = part.Name;
            made.transform.SetParent(root, false);
            made.transform.localPosition = Vector(part.Tile.terrainPosition) + new Vector3(part.Column * data.size.x, 0, part.Row * data.size.z);
            Terrain terrain = made.GetComponent<Terrain>();
            terrain.allowAutoConnect = true;
            terrain.drawInstanced = true;
        }

        /// <summary>The tile's own samples, with more between them only if the part has too few for a terrain.</summary>
        float[,] Heights(Part part, byte[] raw)
        {
            int whole = pack.Manifest.heightmapResolution, side = Math.Max((whole - 1) / part.Cuts + 1, LeastHeightmap);
            double[] columns = part.Samples(part.Column, side, whole), rows = part.Samples(part.Row, side, whole);
            Func<int, int> stored = sample => raw[2 * sample] | raw[2 * sample + 1] << 8;
            var heights = new float[side, side];
            for (int row = 0; row < side; row++)
                for (int column = 0; column < side; column++)
                {
                    int x = Math.Min((int)columns[column], whole - 2), z = Math.Min((int)rows[row], whole - 2), first = z * whole + x;
                    double east = columns[column] - x, north = rows[row] - z;
                    double near = stored(first) * (1 - east) + stored(first + 1) * east;
                    double far = stored(first + whole) * (1 - east) + stored(first + whole + 1) * east;
                    heights[row, column] = (float)((near * (1 - north) + far * north) / 65536);
                }
            return heights;
        }

        IEnumerable<TreeInstance> Trees(Tile tile)
        {
            float[] corner = tile.terrainPosition, size = tile.terrainSize;
            int first = 0;
            foreach (Layer layer in pack.Manifest.scatterLayers)
            {
                string stem = pack.PathOf($"{tile.folder}/instances/{layer.fileStem}");
                string[] rows = File.ReadAllLines(stem + ".csv"), models = File.ReadAllLines(stem + ".models.txt");
                for (int line = 1; line < rows.Length; line++)
                {
                    float[] row = rows[line].Split(',').Select(text => float.Parse(text, CultureInfo.InvariantCulture)).ToArray();
                    yield return new TreeInstance
                    {
                        prototypeIndex = first + int.Parse(models[line], CultureInfo.InvariantCulture),
                        position = new Vector3((row[0] - corner[0]) / size[0], (row[1] - corner[1]) / size[1], (row[2] - corner[2]) / size[2]),
                        rotation = row[3] * Mathf.Deg2Rad,
                        widthScale = row[4],
                        heightScale = row[4],
                        color = Color.white,
                        lightmapColor = Color.white,
                    };
                }
                first += layer.models.Length;
            }
        }

        GameObject Place(string file, Transform parent)
        {
            var made = (GameObject)PrefabUtility.InstantiatePrefab(AssetDatabase.LoadAssetAtPath<GameObject>(pack.PathOf(file)), parent);
            made.transform.localRotation = HalfTurn;
            return made;
        }

        /// <summary>A terrain turns only those trees that have an LODGroup.</summary>
        GameObject Prefab(Model model)
        {
            if (prefabs.ContainsKey(model.file))
                return prefabs[model.file];
            var holder = new GameObject(model.name);
            Renderer[] levels = Place(model.file, holder.transform).GetComponentsInChildren<Renderer>().OrderBy(level => level.name).ToArray();
            float span = Mathf.Max(model.height, 2 * model.radius);
            LODGroup group = holder.AddComponent<LODGroup>();
            // The shares of the screen's height must fall strictly.
            group.SetLODs(levels.Select((level, number) => new LOD(Mathf.Min(span / model.lodDistances[number], 1) * (0.99f - 0.01f * number), new[] { level })).ToArray());
            group.RecalculateBounds();
            if (model.colliderRadius > 0)
            {
                CapsuleCollider trunk = holder.AddComponent<CapsuleCollider>();
                trunk.radius = model.colliderRadius;
                trunk.height = model.height;
                trunk.center = new Vector3(0, model.height / 2, 0);
            }
            prefabs[model.file] = PrefabUtility.SaveAsPrefabAsset(holder, pack.Built(Path.GetFileNameWithoutExtension(model.file) + ".prefab"));
            Object.DestroyImmediate(holder);
            return prefabs[model.file];
        }

        void AddMarker(Marker entry)
        {
            var made = new GameObject(entry.name);
            made.transform.SetParent(root, false);
            made.transform.localPosition = entry.position;
            made.transform.localRotation = Quaternion.Euler(0, entry.rotation, 0);
            made.transform.localScale = new Vector3(entry.scale, entry.scale, entry.scale);
            RidgelineMarker marker = made.AddComponent<RidgelineMarker>();
            marker.kind = entry.kind;
            marker.data = entry.dataText;
            if (hasModels && !string.IsNullOrEmpty(entry.model?.file))
                PrefabUtility.InstantiatePrefab(Prefab(entry.model), made.transform);
        }
    }
}
