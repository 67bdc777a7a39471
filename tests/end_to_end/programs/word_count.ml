(* Exceptions, collections of the heap, callbacks from C, hash tables, floats and formatting. *)
exception Too_long of string

let word seed = String.init (1 + (seed mod 9)) (fun i -> Char.chr (97 + (seed * (i + 3) mod 7)))
let checked text = if String.length text > 7 then raise (Too_long text) else text
let rec depth n = if n = 0 then raise Not_found else 1 + depth (n - 1)

let () =
  let counts = Hashtbl.create 16 and refused = ref 0 and finalised = ref 0 in
  for seed = 1 to 20_000 do
    match checked (word seed) with
    | text -> Hashtbl.replace counts text (1 + try Hashtbl.find counts text with Not_found -> 0)
    | exception Too_long text ->
        incr refused;
        Gc.finalise (fun _ -> incr finalised) text
  done;
  Gc.compact ();
  let rows = List.sort compare (List.of_seq (Hashtbl.to_seq counts)) in
  let roots = Array.of_list (List.map (fun (_, n) -> sqrt (float_of_int n)) rows) in
  let copy : (string * int) list = Marshal.from_string (Marshal.to_string rows []) 0 in
  List.iter (fun (text, n) -> Printf.printf "%-8s %d\n" text n) copy;
  Printf.printf "%d refused, %d finalised, %.6f\n" !refused !finalised (Array.fold_left ( +. ) 0. roots);
  Printf.printf "%d %d\n" (try depth 5000 with Not_found -> -1) (try int_of_string "x" with Failure _ -> -2)
