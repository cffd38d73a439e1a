# <?php exit()?>
*	@ALL	0
*	@user	8
handbook:*	@user	1
