using System.Collections.Generic;
using System.Globalization;
using System.IO;
using System.Linq;
using UnityEditor;
using UnityEngine;

namespace Ridgeline
{
    /// <summary>Builds a Ridgeline pack in the open scene.</summary>
    public sealed class RidgelineImporter
    {
        const string GltfPackage = "com.unity.cloud.gltfast";

        /// <summary>A glTF importer mirrors X, and the pack mirrors Z.</summary>
        static readonly Quaternion HalfTurn = Quaternion.Euler(0, 180, 0);

        readonly RidgelinePack pack = RidgelinePack.Find();
        readonly Dictionary<string, GameObject> prefabs = new Dictionary<string, GameObject>();
        Transform root;
        bool hasModels;

        [MenuItem("Tools/Ridgeline/Build World")]
        static void BuildWithEveryLayer() => new RidgelineImporter().Build(int.MaxValue);

        [MenuItem("Tools/Ridgeline/Build World with Eight Layers")]
        static void BuildWithEightLayers() => new RidgelineImporter().Build(8);

        [MenuItem("Tools/Ridgeline/Build World with Four Layers")]
        static void BuildWithFourLayers() => new RidgelineImporter().Build(4);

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
                EditorUtility.DisplayProgressBar("Ridgeline", "Layers", 0);
                var layers = new RidgelineLayers(pack, mostLayers);
                Tile[] tiles = pack.Manifest.tiles;
                for (int number = 0; number < tiles.Length; number++)
                {
                    EditorUtility.DisplayProgressBar("Ridgeline", tiles[number].folder, (float)number / tiles.Length);
                    AddTerrain(tiles[number], layers);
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

        void AddTerrain(Tile tile, RidgelineLayers layers)
        {
            // Setting the resolution changes the size, and weights are kept only by data that is an asset already.
            var data = new TerrainData { heightmapResolution = pack.Manifest.heightmapResolution, alphamapResolution = pack.Manifest.weightMapSize };
            data.size = Vector(tile.terrainSize);
            AssetDatabase.CreateAsset(data, pack.Built(tile.folder + ".asset"));
            data.SetHeights(0, 0, Heights(tile));
            data.terrainLayers = layers.Layers;
            data.SetAlphamaps(0, 0, layers.Weights(tile));
            if (hasModels)
            {
                data.treePrototypes = pack.Manifest.scatterLayers.SelectMany(layer => layer.models).Select(model => new TreePrototype { prefab = Prefab(model) }).ToArray();
                data.SetTreeInstances(Trees(tile).ToArray(), false);
            }
            GameObject made = Terrain.CreateTerrainGameObject(data);
            made.name = tile.folder;
            made.transform.SetParent(root, false);
            made.transform.localPosition = Vector(tile.terrainPosition);
            Terrain terrain = made.GetComponent<Terrain>();
            terrain.allowAutoConnect = true;
            terrain.drawInstanced = true;
        }

        float[,] Heights(Tile tile)
        {
            int side = pack.Manifest.heightmapResolution;
            byte[] raw = File.ReadAllBytes(pack.PathOf(tile.heightmap));
            var heights = new float[side, side];
            for (int sample = 0; sample < side * side; sample++)
                heights[sample / side, sample % side] = (raw[2 * sample] | raw[2 * sample + 1] << 8) / 65536f;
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
